// What the run time must know and do when it is part of a shared library.
#pragma once

namespace weft::support {

bool is_in_shared_library();
bool is_main_thread();

/// Keeps the shared library loaded, whatever its host closes. In a program it does nothing.
///
/// A thread that has a runtime runs the library's code when it ends, at a time that the host cannot
/// order against its dlclose().
class LibraryPin {
 public:
  LibraryPin() = default;
  LibraryPin(const LibraryPin&) = delete;
  LibraryPin& operator=(const LibraryPin&) = delete;
  ~LibraryPin();

  /// Does nothing the second time. Throws std::system_error.
  void hold();
  /// For the destructor of a pthread key, which must return before the library may go.
  void keep_until_thread_ends();

  static void end_for_unloading();

 private:
  void* handle_ = nullptr;
};

}  // namespace weft::support
