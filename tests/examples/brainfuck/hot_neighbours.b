The head moves while each round reads what the round before wrote
A counter is carried right and leaves a trail that is read on the way back
>++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++[[->+>+<<]>>[-<<+>>]<-]
<[++++++++++++++++++++++++++++++++.<]
