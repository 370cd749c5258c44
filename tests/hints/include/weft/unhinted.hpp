// What an author would have written in place of each immutable type: the same uses, with no hint.
// It lies under include/weft/, so that its lines count as a library's, as those of a vector would.
#pragma once

#include <initializer_list>
#include <vector>
#include <weft/jit.hpp>

namespace unhinted {

// NOLINTBEGIN(google-explicit-constructor)
template <class T>
class Field {
 public:
  Field() = default;
  Field(T value) : value_(std::move(value)) {}

  [[nodiscard]] const T& get() const noexcept { return value_; }
  operator const T&() const noexcept { return value_; }
  decltype(auto) operator->() const noexcept { return weft::detail::arrow(value_); }
  void set(T value) { value_ = std::move(value); }

 private:
  T value_{};
};

template <class T>
class Array {
 public:
  Array() = default;
  Array(std::vector<T> elements) : elements_(std::move(elements)) {}
  Array(std::initializer_list<T> elements) : elements_(elements) {}

  [[nodiscard]] const T* data() const noexcept { return elements_.data(); }
  [[nodiscard]] std::size_t size() const noexcept { return elements_.size(); }
  [[nodiscard]] bool empty() const noexcept { return elements_.empty(); }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] const T* end() const noexcept { return data() + size(); }
  const T& operator[](std::size_t index) const noexcept { return elements_[index]; }
  const T& at_address(const T* element) const noexcept { return *element; }

 private:
  std::vector<T> elements_;
};
// NOLINTEND(google-explicit-constructor)

}  // namespace unhinted
