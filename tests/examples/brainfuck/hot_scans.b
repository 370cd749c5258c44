Grows a row of ones; each round walks to its end and back
++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++[>>[>]+[<]<-]
Prints a letter for each cell of the row
>>[++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++.>]
