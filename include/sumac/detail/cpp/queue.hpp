// Errors and queues. Part of <sumac/sumac.hpp>.
#ifndef SUMAC_DETAIL_CPP_QUEUE_HPP
#define SUMAC_DETAIL_CPP_QUEUE_HPP

#include <exception>
#include <stdexcept>
#include <string>
#include <sumac/sumac.h>
#include <type_traits>
#include <utility>

namespace sumac {

// What a call throws when it fails. what() names the argument and the cause.
class error : public std::runtime_error {
public:
  error(sumac_status status, const std::string &message)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] sumac_status status() const noexcept { return status_; }

private:
  sumac_status status_;
};

// Throws if a call of the C library has failed.
inline void check(sumac_status status) {
  if (status != SUMAC_OK)
    throw error(status, sumac_last_error());
}

// Owns a sumac_queue, and may stand for it in any call, those of the C library too.
class queue {
public:
  explicit queue(const sumac_queue_options &options = {}) {
    check(sumac_queue_create(&options, &handle_));
  }

  static queue on_device(int device = SUMAC_DEFAULT_DEVICE) {
    return queue(sumac_queue_options{0, SUMAC_EXECUTOR_DEVICE, device, 0, 0});
  }

  static queue non_blocking() {
    return queue(sumac_queue_options{0, SUMAC_EXECUTOR_AUTO, 0, 1, 0});
  }

  // For a cudaStream_t or a hipStream_t, which must outlive the queue.
  static queue on_stream(void *stream) {
    sumac_queue *handle = nullptr;
    check(sumac_queue_on_stream(stream, &handle));
    return queue(handle);
  }

  queue(const queue &) = delete;
  queue &operator=(const queue &) = delete;
  queue(queue &&other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  queue &operator=(queue &&other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  // Waits. A failure that nobody has seen is thrown, unless another exception is under way.
  ~queue() noexcept(false) { // NOLINT(bugprone-exception-escape)
    const sumac_status status = sumac_queue_destroy(handle_);
    if (std::uncaught_exceptions() == 0)
      check(status);
  }

  void wait() const { check(sumac_queue_wait(handle_)); }

  // Whether wait() would return at once.
  [[nodiscard]] bool poll() const {
    int done = 0;
    check(sumac_queue_poll(handle_, &done));
    return done != 0;
  }

  operator sumac_queue *() const noexcept { return handle_; }

private:
  explicit queue(sumac_queue *handle) : handle_(handle) {}
  sumac_queue *handle_ = nullptr;
};

// The queue that stands for OpenMP's if(target: condition).
inline sumac_queue *if_target(bool condition) { return sumac_if_target(condition ? 1 : 0); }

namespace detail {

template <class T> using unless_queue = std::enable_if_t<!std::is_convertible_v<T, sumac_queue *>>;

// Makes a call that writes to `result`, and waits for that.
template <class Result, class Call> Result await(sumac_queue *q, Call call) {
  Result result{};
  check(call(&result));
  check(sumac_queue_wait(q));
  return result;
}

} // namespace detail
} // namespace sumac

// Adds the form without a queue to the functions of this name.
#define SUMAC_QUEUE_IS_OPTIONAL_(name)                                                             \
  template <class First, class... Rest, class = detail::unless_queue<First>>                       \
  static auto name(First &&first, Rest &&...rest) {                                                \
    return name(static_cast<sumac_queue *>(nullptr), std::forward<First>(first),                   \
                std::forward<Rest>(rest)...);                                                      \
  }

#endif
