"A Set of Characters, which enumerates them in order."
CharacterSet = Collection (
  | members |
  initialize = ( members := Set new )
  postCopy = ( members := members copy )
  size = ( ^ members size )
  includes: character = ( ^ members includes: character )
  add: character = ( '' checkCharacter: character. ^ members add: character )
  remove: character = ( ^ self remove: character ifAbsent: [ character ] )
  remove: character ifAbsent: absent = ( ^ members remove: character ifAbsent: absent )
  removeAll = ( members removeAll )
  do: block = ( self asString do: block )
  = other = ( ^ self class == other class and: [ self asString = other asString ] )
  hash = ( ^ self asString hash )
  asString = ( ^ String withAll: members sorted )
  complement = ( ^ CharacterSetComplement of: self copy )
  ----
  new: count = ( ^ self new )
  newFrom: characters = ( ^ self new addAll: characters; yourself )
  crlf = ( ^ self newFrom: String crlf )
  separators = ( ^ self newFrom: Character separators )
  nonSeparators = ( ^ self separators complement )
  allByteCharacters = ( ^ self newFrom: Character allByteCharacters )
)

"All Characters but some. They are too many to enumerate."
CharacterSetComplement = (
  | absent |
  complement = ( ^ absent copy )
  complement: characters = ( absent := characters )
  postCopy = ( absent := absent copy )
  includes: character = ( ^ (absent includes: character) not )
  add: character = ( ^ absent remove: character )
  remove: character = ( ^ absent add: character )
  ----
  of: characters = ( ^ self new complement: characters )
)
