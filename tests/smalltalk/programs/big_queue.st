"heap: max=2M,eden=256K"
"A queue takes memory for what it holds, and not for what has passed through it."
| queue sum |
queue := Vector new.
sum := 0.
queue append: 0.
1 to: 600000 do: [ :i | queue append: i. sum := sum + queue removeFirst ].
{ sum. queue size. queue first. queue capacity < 100 } printNl.  "expect: #(179999700000 1 600000 true)"
