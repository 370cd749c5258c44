Steps of three reach zero only after wrapping: 85 rounds from one
+++++++++++++++++++++++++++++++++++++[>+[+++>+<]<-]
>>.
