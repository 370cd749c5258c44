Opened = Announcement ( )
Reopened = Opened ( )
Closed = Announcement ( )
Log = (
  listenTo: announcer = (
    announcer when: Opened do: [ :event | event class printNl ].
    announcer when: Opened, Closed send: #changed to: self
  )
  changed = ( 'changed' displayNl )
)

| announcer log lock |
announcer := Announcer new.
log := Log new listenTo: announcer.
announcer announce: Reopened.
"expect: Reopened"
"expect: changed"
announcer suspendAllWhile: [ announcer announce: Opened ].
announcer announce: Closed new.  "expect: changed"
announcer unsubscribe: log; announce: Opened.
announcer numberOfSubscriptions printNl.  "expect: 0"

lock := Semaphore forMutualExclusion.
(lock critical: [ Mutex new critical: [ 3 ] ]) printNl.  "expect: 3"
[ lock critical: [ lock wait ] ] on: Error do: [ :error | error messageText displayNl ].
"expect: this wait would never end: no other process can run"
lock isSignaled printNl.  "expect: true"
