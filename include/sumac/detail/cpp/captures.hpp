// The pointers that a lambda holds, which the library must see to run it where its arrays are.
#ifndef SUMAC_DETAIL_CPP_CAPTURES_HPP
#define SUMAC_DETAIL_CPP_CAPTURES_HPP

#include <algorithm>
#include <cstring>
#include <sumac/detail/cpp/queue.hpp>
#include <sumac/operators.h>

namespace sumac::detail {

template <class Lambda> class captures {
public:
  // Where the closure has them.
  size_t offsets[sizeof(Lambda) / sizeof(void *) + 1]{};
  int count = 0;

#ifndef __clang__
  // GCC cannot tell a lambda's members, and runs it on the CPU. So every word is listed, and the
  // library refuses one that points to a device's data.
  captures(sumac_queue *, Lambda &lambda) {
    if constexpr (std::is_trivially_copyable_v<Lambda>)
      __builtin_clear_padding(&lambda);
    for (size_t offset = 0; offset + sizeof(void *) <= sizeof lambda; offset += sizeof(void *))
      offsets[count++] = offset;
  }
#else
  captures(sumac_queue *q, Lambda &lambda)
      : q_(q), start_(reinterpret_cast<const char *>(&lambda)) {
    visit<held>(lambda);
  }

private:
  // A pointer behind another, or behind a reference, cannot be exchanged for the device's.
  enum reach { held, behind };

  template <reach how, class T> void visit(const T &member) {
    const auto *address = reinterpret_cast<const char *>(__builtin_addressof(member));
    if (how == held && reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start_) >=
                           sizeof(Lambda)) {
      add_reference(address);
      follow(__builtin_addressof(member));
    } else if constexpr (std::is_class_v<T>) {
      __builtin_dump_struct(__builtin_addressof(member), take_line<how>, this);
    } else if constexpr (std::is_array_v<T> &&
                         !std::is_arithmetic_v<std::remove_all_extents_t<T>>) {
      for (const auto &element : member)
        visit<how>(element);
    } else if constexpr (std::is_pointer_v<T> && !std::is_function_v<std::remove_pointer_t<T>>) {
      if constexpr (how == behind) {
        refuse_if_on_device(member);
      } else {
        offsets[count++] = static_cast<size_t>(address - start_);
        // It may be `this`.
        if constexpr (passes_for_object<std::remove_pointer_t<T>>(0))
          follow(member);
      }
    }
  }

  template <class T, size_t = sizeof(T)>
  static constexpr bool passes_for_object(int /*preferred*/) {
    return std::is_class_v<T>;
  }
  template <class T> static constexpr bool passes_for_object(long /*otherwise*/) { return false; }

  // The built-in calls this as it would printf. The line of a member ends in the member, or in the
  // address of one that printf has no format for.
  template <reach how, class Member>
  static void take_line(captures *self, const char * /*format*/, const char * /*indent*/,
                        const char * /*type*/, const char * /*name*/, Member &&member) {
    if constexpr (std::is_lvalue_reference_v<Member>)
      self->visit<how>(member);
    else
      self->visit<how>(*member);
  }
  template <reach how, class... Others, class = std::enable_if_t<sizeof...(Others) != 5>>
  static void take_line(captures * /*self*/, const Others &.../*others*/) {}

  void add_reference(const void *referent) {
    for (size_t offset = 0; offset + sizeof referent <= sizeof(Lambda); offset += sizeof referent)
      if (std::memcmp(start_ + offset, static_cast<const void *>(&referent), sizeof referent) ==
              0 &&
          std::find(offsets, offsets + count, offset) == offsets + count)
        offsets[count++] = offset;
  }

  template <class T> void follow(const T *object) {
    const size_t bytes = sizeof(T); // NOLINT(bugprone-sizeof-expression): T may be a pointer
    if (!std::is_arithmetic_v<std::remove_all_extents_t<T>> &&
        sumac_find_whereabouts(q_, object, bytes) == SUMAC_READABLE_BESIDE_DEVICES)
      visit<behind>(*object);
  }

  void refuse_if_on_device(const void *pointer) const {
    if (sumac_find_whereabouts(q_, pointer, 0) == SUMAC_ON_A_DEVICE)
      throw error(SUMAC_ERROR_PLACEMENT,
                  "lambda: it reaches a device's data through a reference, `this` or another "
                  "pointer; copy its arrays' pointers to locals, and capture those by value");
  }

  sumac_queue *q_;
  const char *start_;
#endif
};

} // namespace sumac::detail

#endif
