SumTest = ParametrizedTestCase (
  | left right |
  left: n = ( left := n )
  right: n = ( right := n )
  testSmall = ( self assert: left + right < 22 )
  ----
  testParameters = (
    ^ ParametrizedTestMatrix new
      forSelector: #left addOptions: { 1. [ 2 ] };
      addCase: { #right -> 10 };
      addCase: { #right -> 20 };
      yourself
  )
)
| result |
result := SumTest run.
{ result runCount. result failureCount } printNl.  "expect: #(4 1)"
result failures first printNl.  "expect: SumTest>>#testSmall(#left->[ 2 ] #right->20)"
