{ 6 / 3. 7 / 2.0. 7.0 / 2. 1 << 80 / (1 << 78) } printNl.  "expect: #(2 3.5 3.5 4)"
(6 / -4) printNl.  "expect: (-3/2)"
{ 7 // 2. -7 // 2. 7 // -2. -7 \\ 2. 7 \\ -2. -7 quo: 2. -7 rem: 2 } printNl.
"expect: #(3 -4 -4 1 -1 -3 -1)"
{ -7.5 // 2. -7.5 \\ 2. -7.5 % 2. -7.5 quo: 2. -7.5 rem: 2 } printNl.
"expect: #(-4 0.5 0.5 -3 -1.5)"
{ 1.0 // 0.1. 1.0 \\ 0.1 } printNl.  "expect: #(10 0.0)"
{ -1 - (1 << 70) // (1 << 69). 1 << 70 // 1.0e21. 7 // (2 / 3) } printNl.  "expect: #(-3 1 10)"
(SmallInteger minVal // -1 - SmallInteger maxVal) printNl.  "expect: 1"
({ SmallInteger maxVal class. (SmallInteger maxVal + 1) class } asOrderedCollection) printNl.
"expect: an OrderedCollection(SmallInteger LargePositiveInteger)"

"Any number refuses any zero."
| count |
count := 0.
{ 1. 1.5. 1 / 2. 1 << 70. 1.5s1 } do: [ :dividend |
  #(0 0.0) do: [ :zero |
    #(#/ #// #\\ #% #quo: #rem:) do: [ :selector |
      [ dividend perform: selector with: zero ] on: ZeroDivide do: [ :e | count := count + 1 ] ] ] ].
(count) printNl.  "expect: 60"
([ 1 / 0 ] on: ZeroDivide do: [ :e | e resume: 5 ]) printNl.  "expect: 5"

"In a hot loop, the quotient changes its class."
count := 0.
1 to: 3000 do: [ :i | count := count + (i / 3) + (i // -7) + (i * 0.5) floor ].
(count) printNl.  "expect: 3106142"
