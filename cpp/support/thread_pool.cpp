#include "support/thread_pool.hpp"

#include <algorithm>
#include <utility>

namespace rml {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kPollInterval = std::chrono::milliseconds(40);
// Waking a blocked thread costs more than a short pass, so threads spin before blocking.
constexpr auto kSpinTime = std::chrono::microseconds(500);
constexpr int64_t kShutdown = -1;

}  // namespace

template <class Predicate>
void ThreadPool::Signal::wait_until(Predicate is_ready) {
  if (is_ready()) return;
  for (const auto deadline = Clock::now() + kSpinTime; Clock::now() < deadline; std::this_thread::yield()) {
    if (is_ready()) return;
  }
  std::unique_lock lock(mutex_);
  ++blocked_count_;
  condition_.wait(lock, is_ready);
  --blocked_count_;
}

void ThreadPool::Signal::notify_all() {
  if (blocked_count_ == 0) return;
  // A thread that has evaluated the predicate holds the mutex until it blocks.
  {
    const std::lock_guard lock(mutex_);
  }
  condition_.notify_all();
}

ThreadPool::ThreadPool(int threads, std::function<void()> poll)
    : size_(std::max(threads, 1)), poll_(std::move(poll)) {}

ThreadPool::~ThreadPool() {
  job_number_ = kShutdown;
  job_opened_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

// The caller waits only for the workers that joined the job, so one that is slow to wake delays nothing.
void ThreadPool::run(int64_t count, const Task& task) {
  task_ = &task;
  task_count_ = count;
  next_task_ = 0;
  const int worker_count = static_cast<int>(std::min<int64_t>(size_, count)) - 1;
  if (worker_count > 0) {
    start_workers(worker_count);
    is_job_open_ = true;
    ++job_number_;
    job_opened_.notify_all();
  }
  run_pending_tasks(0);
  if (worker_count > 0) {
    is_job_open_ = false;
    workers_finished_.wait_until([this] { return active_workers_ == 0; });
  }
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void ThreadPool::start_workers(int count) {
  for (int worker = static_cast<int>(threads_.size()) + 1; worker <= count; ++worker)
    threads_.emplace_back(&ThreadPool::run_worker, this, worker);
}

void ThreadPool::run_worker(int worker) {
  for (int64_t last_job = 0;;) {
    job_opened_.wait_until([&] { return job_number_ != last_job; });
    if ((last_job = job_number_) == kShutdown) return;
    ++active_workers_;
    if (is_job_open_) run_pending_tasks(worker);  // otherwise the caller may have stopped waiting
    if (--active_workers_ == 0) workers_finished_.notify_all();
  }
}

void ThreadPool::run_pending_tasks(int worker) {
  try {
    for (int64_t index = next_task_++; index < task_count_; index = next_task_++) {
      (*task_)(index, worker);
      if (worker == 0) poll_if_due();
    }
  } catch (...) {
    next_task_ = task_count_;
    std::lock_guard lock(error_mutex_);
    if (!error_) error_ = std::current_exception();
  }
}

void ThreadPool::poll_if_due() {
  if (!poll_ || Clock::now() - last_poll_ < kPollInterval) return;
  poll_();
  last_poll_ = Clock::now();
}

}  // namespace rml
