ByteArray = SequenceableCollection ( )
