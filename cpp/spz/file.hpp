#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

#include "spz/bytes.hpp"

namespace rml::spz {

// An open file that supports concurrent reads. It is not memory-mapped, so a pass leaves no pages resident,
// and concurrent truncation raises an error instead of SIGBUS.
class File {
 public:
  explicit File(const std::filesystem::path& path);
  // Duplicates the descriptor of an empty temporary file that is open for reading and writing.
  explicit File(int descriptor);

  uint64_t size() const { return size_; }
  Bytes read(uint64_t offset, uint64_t length) const;
  void read_into(uint64_t offset, std::span<uint8_t> bytes) const;
  // Returns false on any error, such as a full disk. size() is not updated.
  bool write(uint64_t offset, ByteView bytes);
  // Must not be called concurrently with read().
  void close() { file_.reset(); }

 private:
  struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  int64_t read_some(uint64_t offset, uint8_t* out, size_t max_bytes) const;

  std::unique_ptr<std::FILE, FileCloser> file_;
  uint64_t size_ = 0;
  std::u8string name_;  // for errors that occur long after the file was opened
#ifdef _WIN32
  mutable std::mutex seek_mutex_;
#endif
};

}  // namespace rml::spz
