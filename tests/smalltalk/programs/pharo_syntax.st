'C:\temp\' size printNl.  "expect: 8"
#(1 - 2 -3 a:b: c:d #e 'f' $g (h nil) #[1 2] . ; ^ true) printNl.
"expect: #(1 #- 2 -3 #a:b: #'c:d' #e 'f' $g #(#h nil) #[1 2] #'.' #';' #'^' true)"
{ ##a. #_b. #?. 1.5d2. 1q2. 3--2. 2*-1. 1@-2 } printNl.
"expect: {#a. #_b. #?. 150.0. 100. 5. -2. (1@ -2)}"
{ 1.50s2. 2s. -0.25s. 1.5s2 class. 2sqrt > 1 } printNl.  "expect: {1.50s2. 2s0. -0.25s2. ScaledDecimal. true}"
({ #x::. #a:1:. #a::b } collect: #size) printNl.  "expect: #(3 4 4)"
[ . 1 . . 2 . ] value printNl.  "expect: 2"
[ :_a | | b_ | b_ := _a ] printNl.  "expect: [ :_a | | b_ | b_ := _a ]"
([ :a :b :c :d :e :f | a + f ] valueWithArguments: #(1 2 3 4 5 6)) printNl.  "expect: 7"

Odd = (
  ? other = ( ^ #question )
  × other = ( <operator> | t | <since: 1 by: 'x'> ^ #times )
)
{ Odd new ? 1. Odd new × 1 } printNl.  "expect: #(#question #times)"

Odd >> plain: a [ ^ a ]
Odd class >> + other [ ^ other ]
{ Odd new plain: 1. Odd + 2. (Odd >> #plain:) selector } printNl.  "expect: #(1 2 #plain:)"
