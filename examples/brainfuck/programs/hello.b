Prints a greeting
Cell 0 steps from each letter to the next; cell 1 counts the long steps

>++++++++[<+++++++++>-]<.           H
>+++++[<+++++>-]<++++.              e
+++++++.                            l
.                                   l
+++.                                o
>++++++++[<-------->-]<---.         comma
------------.                       space
>+++++++[<+++++++>-]<++++++.        W
++++++++++++++.                     e
+.                                  f
++++++++++++++.                     t
>+++++++++[<--------->-]<--.        !
>++++[<----->-]<---.                newline
