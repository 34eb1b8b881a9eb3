#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace rml {

// A thread pool that lives for one call from Python. No thread outlives the call, so `fork` is safe and
// concurrent calls share no state.
class ThreadPool {
 public:
  using Task = std::function<void(int64_t task, int worker)>;

  // `poll` runs on the calling thread between tasks, at most once per kPollInterval, and may throw to cancel.
  explicit ThreadPool(int threads, std::function<void()> poll = {});
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int size() const { return size_; }

  // Runs task(0..count-1) in any order and rethrows the first exception. `worker` is below size().
  void run(int64_t count, const Task& task);

 private:
  // A condition that threads spin on before they block.
  class Signal {
   public:
    template <class Predicate>
    void wait_until(Predicate is_ready);
    // Call it after the predicate has become true.
    void notify_all();

   private:
    std::mutex mutex_;
    std::condition_variable condition_;
    std::atomic<int> blocked_count_{0};
  };

  void start_workers(int count);
  void run_worker(int worker);
  void run_pending_tasks(int worker);
  void poll_if_due();

  const int size_;
  const std::function<void()> poll_;
  std::chrono::steady_clock::time_point last_poll_ = std::chrono::steady_clock::now();
  std::vector<std::thread> threads_;
  Signal job_opened_, workers_finished_;
  std::mutex error_mutex_;
  std::exception_ptr error_;
  int64_t task_count_ = 0;
  const Task* task_ = nullptr;
  // Separate cache lines, since idle threads poll one counter while busy threads increment another.
  alignas(64) std::atomic<int64_t> job_number_{0};
  alignas(64) std::atomic<int64_t> next_task_{0};
  alignas(64) std::atomic<int> active_workers_{0};
  std::atomic<bool> is_job_open_{false};
};

}  // namespace rml
