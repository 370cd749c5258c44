// Reads the records and fields that only advice needs.
#pragma once

#include "record.hpp"

namespace weft::inspect {

class EvidenceReader {
 public:
  explicit EvidenceReader(Log& log) : log_(log), evidence_(log.evidence) {}

  /// The main reader must have taken the record first. It has checked the numbers that both use.
  void take(const Record& record);

 private:
  void native(const Record& record);
  void function(const Record& record);
  void trace(const Record& record);
  void counts(const Record& record);
  void sample(const Record& record, Activity activity);

  Log& log_;
  Evidence& evidence_;
  std::map<std::vector<Id>, Id> stacks_;
  std::pair<Id, Id> stretch_;  // The location and the stretch of the interpreter's latest sample.
};

}  // namespace weft::inspect
