"An event. Its class says who is told of it."
Announcement = (
  asAnnouncement = ( ^ self )
  prepareForDelivery = ( )
  ----
  asAnnouncement = ( ^ self new )
  handlesAnnouncement: announcement = ( ^ announcement isKindOf: self )
  , other = ( ^ AnnouncementSet new add: self; add: other; yourself )
)

AnnouncementSet = Set (
  , other = ( self add: other )
  handlesAnnouncement: announcement = (
    ^ self anySatisfy: [ :each | each handlesAnnouncement: announcement ]
  )
)

AnnouncementSubscription = (
  | announcementClass action subscriber |
  setClass: class action: valuable subscriber: object = (
    announcementClass := class.
    action := valuable.
    subscriber := object
  )
  announcementClass = ( ^ announcementClass )
  action = ( ^ action )
  subscriber = ( ^ subscriber )
)

"Delivers in the order of subscription."
Announcer = (
  | subscriptions suspended |
  initialize = ( subscriptions := OrderedCollection new. suspended := false )
  when: class do: action for: subscriber = (
    ^ subscriptions add:
      (AnnouncementSubscription new setClass: class action: action subscriber: subscriber)
  )
  when: class do: block = ( ^ self when: class do: block for: block receiver )
  when: class send: selector to: object = (
    ^ self when: class do: (MessageSend receiver: object selector: selector) for: object
  )
  removeSubscription: subscription = ( subscriptions remove: subscription ifAbsent: [ nil ] )
  unsubscribe: object = ( subscriptions removeAllSuchThat: [ :each | each subscriber == object ] )
  hasSubscriber: object = ( ^ subscriptions anySatisfy: [ :each | each subscriber == object ] )
  numberOfSubscriptions = ( ^ subscriptions size )

  announce: event = (
    | announcement |
    announcement := event asAnnouncement.
    suspended ifTrue: [ ^ announcement ].
    announcement prepareForDelivery.
    (subscriptions select: [ :each | each announcementClass handlesAnnouncement: announcement ])
      do: [ :each | each action cull: announcement cull: self ].
    ^ announcement
  )
  suspendAllWhile: block = (
    | before |
    before := suspended.
    suspended := true.
    ^ block ensure: [ suspended := before ]
  )
)
