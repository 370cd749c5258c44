"A running program changes its own classes, and its objects follow."
Account = (
  | balance |
  deposit: amount = ( balance := self balance + amount )
  balance = ( ^ balance ifNil: [ 0 ] )
)

| account report |
account := Account new deposit: 100.

"The class gains a field. The account keeps its balance, and its identity."
Account = (
  | history balance |
  deposit: amount = ( balance := balance + amount. self history add: amount )
  history = ( ^ history ifNil: [ history := OrderedCollection new ] )
  printOn: stream = ( stream print: balance; << ' after '; print: self history asArray )
)
(account deposit: 20; deposit: 3) printString println.  "expect: 123 after #(20 3)"

"A stand-in turns into the real object when it is first used, for all who hold it."
Lazy = (
  | maker |
  maker: block = ( maker := block )
  doesNotUnderstand: message = (
    self becomeForward: maker value.
    ^ message sendTo: self
  )
)
report := Lazy new maker: [ 'working...' println. account history asArray ].
report class println.  "expect: Lazy"
report sum println.
"expect: working..."
"expect: 23"
report class println.  "expect: Array"

"A handler runs before the stack unwinds, so it can mend the fault and go on."
([ account withdraw: 23 ] on: MessageNotUnderstood do: [ :error |
  system evaluate: 'Account extend ( withdraw: amount = ( self deposit: amount negated ) )'.
  error resume: (error message sendTo: error receiver) ]) printString println.
"expect: 100 after #(20 3 -23)"
