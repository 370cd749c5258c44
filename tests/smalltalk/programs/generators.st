| g inner log p |
g := Generator on: [ :out | | a b | a := b := 1. [ out yield: a. b := a + (a := b) ] repeat ].
(g next: 6) asArray printNl.  "expect: #(1 1 2 3 5 8)"
{ g peek. g next. g atEnd. g reset next } printNl.  "expect: #(13 13 false 1)"

g := Generator onDo: [ :each | #(1 2 3) do: each ].
{ g contents. g atEnd. g next. g peek } printNl.  "expect: #(#(1 2 3) true nil nil)"

inner := Generator onDo: [ :each | 'abc' do: each ].
(Generator on: [ :out | inner do: [ :each | out yield: each asUppercase ] ]) contents printNl.
"expect: #($A $B $C)"

g := Generator on: [ :out | [ out yield: 1; yield: 2 ] ensure: [ out yield: 3. 'closed' displayNl ] ].
g close; close.  "expect: closed"
g atEnd printNl.  "expect: true"

"The handlers of whoever reads are in force, behind the block's own."
g := Generator on: [ :out |
  [ out yield: 0. [ out yield: Notification signal ] repeat ] on: ZeroDivide do: [ :e | ] ].
#(a b) do: [ :name | [ g next ] on: Notification do: [ :e | e resume: name ]. g peek printNl ].
"expect: #a"
"expect: #b"
([ 1 / 0 ] on: ZeroDivide do: [ :e | #reader ]) printNl.  "expect: #reader"
g := Generator on: [ :out | [ out yield: 1. Error signal: 'late' ] ensure: [ 'unwound' displayNl ] ].
([ g next ] on: Error do: [ :e | e messageText ]) displayNl.
"expect: unwound"
"expect: late"
g atEnd printNl.  "expect: true"

Finder = (
  | leave |
  find = ( (Generator on: [ :out | out yield: 1. ^ #found ]) contents. ^ #missed )
  yieldTo: out = ( out yield: [ ^ 1 ] )
)
Finder new find printNl.  "expect: #found"
g := Generator on: [ :out | Finder new yieldTo: out ].
[ g peek value ] on: BlockCannotReturn do: [ :e | e messageText displayNl ].
"expect: a block cannot return from a method of another process or generator"
[ g yield: 1 ] on: Error do: [ :e | e messageText displayNl ].
"expect: only a generator's own block can yield its values"
g := Generator on: [ :out | out yield: 1. out next ].
[ g next ] on: Error do: [ :e | e messageText displayNl ].
"expect: this generator is running already"

"Its block may wait, and is unwound when the reader's process is terminated."
log := SharedQueue new.
g := Generator on: [ :out | [ out yield: 0. [ out yield: log next ] repeat ] ensure: [ 'gone' displayNl ] ].
p := [ g do: [ :each | each printNl ] ] forkAt: 50.
log nextPut: 1.  "expect: 0"
p terminate.  "expect: gone"

"The main process may wait within one, while other processes end."
g := Generator on: [ :out | [ log nextPut: 4 ] fork. out yield: log next ].
g next printNl.  "expect: 4"
