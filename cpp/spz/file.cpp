#include "spz/file.hpp"

#include <algorithm>
#include <cerrno>

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace rml::spz {

File::File(const std::filesystem::path& path) : name_(path.filename().u8string()) {
#ifdef _WIN32
  file_.reset(_wfopen(path.c_str(), L"rbN"));
  require(file_ && _fseeki64(file_.get(), 0, SEEK_END) == 0, "it cannot be opened");
  size_ = static_cast<uint64_t>(_ftelli64(file_.get()));
#else
  file_.reset(std::fopen(path.c_str(), "rbe"));
  require(file_ && fseeko(file_.get(), 0, SEEK_END) == 0, "it cannot be opened");
  size_ = static_cast<uint64_t>(ftello(file_.get()));
#endif
}

File::File(int descriptor) : name_(u8"of cached blocks") {
#ifdef _WIN32
  file_.reset(_fdopen(_dup(descriptor), "r+b"));
#else
  file_.reset(fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "r+b"));
#endif
  require(bool(file_), "the temporary file cannot be opened");
}

Bytes File::read(uint64_t offset, uint64_t length) const {
  require(offset <= size_ && length <= size_ - offset, "an offset points past the end of the file");
  Bytes bytes(length);
  read_into(offset, bytes);
  return bytes;
}

void File::read_into(uint64_t offset, std::span<uint8_t> bytes) const {
  for (uint64_t processed = 0; processed < bytes.size();) {
    const int64_t count = read_some(offset + processed, bytes.data() + processed,
                                    std::min<uint64_t>(bytes.size() - processed, 1 << 30));
    if (count == 0 || (count < 0 && errno != EINTR))
      throw FormatError("reading failed before the end of the file " +
                        std::string(name_.begin(), name_.end()));
    processed += std::max<int64_t>(count, 0);
  }
}

bool File::write(uint64_t offset, ByteView bytes) {
#ifdef _WIN32
  std::lock_guard lock(seek_mutex_);
  return _fseeki64(file_.get(), offset, SEEK_SET) == 0 &&
         std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() &&
         std::fflush(file_.get()) == 0;
#else
  return pwrite(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
         std::ssize(bytes);
#endif
}

int64_t File::read_some(uint64_t offset, uint8_t* out, size_t max_bytes) const {
  if (!file_) return 0;
#ifdef _WIN32
  std::lock_guard lock(seek_mutex_);
  return _fseeki64(file_.get(), offset, SEEK_SET) == 0 ? std::fread(out, 1, max_bytes, file_.get()) : 0;
#else
  // Forked processes share the file offset, so pread is used.
  return pread(fileno(file_.get()), out, max_bytes, static_cast<off_t>(offset));
#endif
}

}  // namespace rml::spz
