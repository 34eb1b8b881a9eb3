#include "cluster/connection.hpp"

#include <utility>

namespace rml::cluster {

std::shared_ptr<double> Connection::allocate(int columns) {
  const std::shared_ptr<double> handle(new double, [self = shared_from_this()](double* data) {
    const std::lock_guard lock(self->mutex_);
    if (const auto node = self->arrays_.extract(data)) self->released_ids_.push_back(node.mapped().id);
    delete data;
  });
  std::vector<uint64_t> released_ids;
  {
    const std::lock_guard lock(mutex_);
    arrays_[handle.get()] = {++last_id_, columns};
    released_ids.swap(released_ids_);
  }
  // Releasing before each allocation keeps a shard's peak memory at that of immediate execution.
  for (const uint64_t id : released_ids) updates_.commands.write(Command::release, id);
  return handle;
}

ResidentArray Connection::find(const double* data) const {
  const std::lock_guard lock(mutex_);
  const auto entry = arrays_.find(data);
  return entry == arrays_.end() ? ResidentArray{} : entry->second;
}

Replies Connection::run_query(Message query) {
  Replies replies = shards_.exchange(std::exchange(updates_, create_message()), std::move(query));
  if (replies.readers.size() != updates_.slices.size())
    throw std::logic_error("the number of replies differs from the number of shards");
  return replies;
}

void Connection::write_slices(Message& message, ArrayView source, bool allows_rounding) const {
  for (size_t shard = 0; shard < message.slices.size(); ++shard) {
    write_rows(message.slices[shard], slice_rows(source, bounds()[shard], bounds()[shard + 1]), {},
               allows_rounding, host_->pool());
  }
}

void Connection::read_slices(Replies& replies, ArrayView destination) const {
  for (size_t shard = 0; shard < replies.readers.size(); ++shard) {
    read_rows(replies.readers[shard], slice_rows(destination, bounds()[shard], bounds()[shard + 1]),
              host_->pool());
  }
}

void Connection::upload(const double* host, ArrayView destination) {
  updates_.commands.write(Command::upload, find(destination.data));
  write_slices(updates_, {const_cast<double*>(host), axis(), size(), destination.columns});
}

void Connection::download(ArrayView source, double* host) {
  Replies replies = run_query(Command::download, find(source.data));
  read_slices(replies, {host, axis(), size(), source.columns});
}

ArrayView HostCopies::get(ArrayView array, bool is_read, bool is_written) {
  if (!connection_.is_resident(array)) return array;
  auto copy = std::ranges::find(copies_, array.data, [](const Copy& entry) { return entry.resident.data; });
  if (copy == copies_.end()) {
    copy = copies_.insert(copy, {array, std::vector<double>(connection_.size() * array.columns), false});
    if (is_read) connection_.download(array, copy->values.data());
  }
  copy->is_written |= is_written;
  array.data = copy->values.data();
  return array;
}

Pass HostCopies::get(Pass pass) {
  for_each_array(pass, [&](ArrayView& array, Axis, ArrayRole role) {
    array = get(array, role != ArrayRole::output, role == ArrayRole::output);
  });
  return pass;
}

void HostCopies::upload_written() {
  for (const Copy& copy : copies_) {
    if (copy.is_written) connection_.upload(copy.values.data(), copy.resident);
  }
}

}  // namespace rml::cluster
