#include "spz/rans.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

namespace rml::spz {
namespace {

constexpr uint32_t kMinState = 1u << 23;

std::array<uint64_t, 256> compute_histogram(ByteView symbols) {
  // Four histograms, because a repeated symbol would serialize the increments of one counter.
  std::array<std::array<uint64_t, 256>, 4> histograms{};
  size_t i = 0;
  for (; i + 4 <= symbols.size(); i += 4) {
    for (size_t lane = 0; lane < 4; ++lane) ++histograms[lane][symbols[i + lane]];
  }
  for (; i < symbols.size(); ++i) ++histograms[0][symbols[i]];
  for (size_t s = 0; s < 256; ++s) histograms[0][s] += histograms[1][s] + histograms[2][s] + histograms[3][s];
  return histograms[0];
}

// Encodes symbols in reverse order, and fills its buffer from the end.
class StreamEncoder {
 public:
  explicit StreamEncoder(ByteView symbols)
      : table_(FrequencyTable::from_symbols(symbols)),
        capacity_(2 * symbols.size() + 4),
        buffer_(new uint8_t[capacity_]) {
    uint32_t start = 0;
    for (size_t s = 0; s < table_.size; ++s) {
      const uint32_t frequency = table_.frequency[s];
      if (frequency == 0) continue;
      // Multiplying by the rounded-up reciprocal divides every state below 2^31 exactly.
      const uint32_t shift = 31 + static_cast<uint32_t>(std::bit_width(frequency - 1));
      const uint64_t reciprocal = ((uint64_t{1} << shift) + frequency - 1) / frequency;
      encodings_[s] = {reciprocal, shift, frequency << 17, start, kFrequencyTotal - frequency};
      start += frequency;
    }
  }

  uint8_t* end() const { return buffer_.get() + capacity_; }

  void step(uint32_t& state, uint8_t*& front, uint8_t symbol) const {
    const SymbolEncoding& encoding = encodings_[symbol];
    const uint32_t emitted = uint32_t{state >= encoding.limit} + uint32_t{(state >> 8) >= encoding.limit};
    front[-1] = static_cast<uint8_t>(state);
    front[-2] = static_cast<uint8_t>(state >> 8);
    front -= emitted;
    state >>= 8 * emitted;
    state += encoding.start +
             static_cast<uint32_t>(state * encoding.reciprocal >> encoding.shift) * encoding.complement;
  }

  EncodedStream finish(uint32_t state, uint8_t* front) const {
    for (int byte = 0; byte < 4; ++byte) *--front = static_cast<uint8_t>(state >> 8 * byte);
    return {table_, Bytes(front, end())};
  }

 private:
  struct SymbolEncoding {
    uint64_t reciprocal;
    uint32_t shift, limit, start, complement;
  };
  FrequencyTable table_;
  std::array<SymbolEncoding, 256> encodings_;
  size_t capacity_;
  std::unique_ptr<uint8_t[]> buffer_;
};

EncodedStream encode_stream(ByteView symbols) {
  const StreamEncoder encoder(symbols);
  uint32_t state = kMinState;
  uint8_t* front = encoder.end();
  for (size_t i = symbols.size(); i-- > 0;) encoder.step(state, front, symbols[i]);
  return encoder.finish(state, front);
}

void encode_stream_pair(ByteView first, ByteView second, std::vector<EncodedStream>& out) {
  const StreamEncoder a(first), b(second);
  uint32_t state_a = kMinState, state_b = kMinState;
  uint8_t *front_a = a.end(), *front_b = b.end();
  for (size_t i = first.size(); i-- > 0;) {
    a.step(state_a, front_a, first[i]);
    b.step(state_b, front_b, second[i]);
  }
  out.push_back(a.finish(state_a, front_a));
  out.push_back(b.finish(state_b, front_b));
}

}  // namespace

FrequencyTable FrequencyTable::from_symbols(ByteView symbols) {
  const auto counts = compute_histogram(symbols);
  Bytes used;
  for (size_t s = 0; s < 256; ++s) {
    if (counts[s] > 0) used.push_back(static_cast<uint8_t>(s));
  }
  FrequencyTable table;
  table.size = static_cast<uint16_t>(used.back() + 1);
  const double unassigned = static_cast<double>(kFrequencyTotal - used.size());
  uint32_t total = 0;
  for (const uint8_t s : used) {
    const double fraction = static_cast<double>(counts[s]) / static_cast<double>(symbols.size());
    total += table.frequency[s] = static_cast<uint16_t>(1 + static_cast<uint32_t>(fraction * unassigned));
  }
  std::stable_sort(used.begin(), used.end(),
                   [&](uint8_t a, uint8_t b) { return table.frequency[a] < table.frequency[b]; });
  for (size_t i = 0; total < kFrequencyTotal; ++i, ++total) ++table.frequency[used[i % used.size()]];
  return table;
}

FrequencyTable FrequencyTable::read(ByteReader& in) {
  FrequencyTable table;
  table.size = in.read_value<uint16_t>();
  require(table.size >= 1 && table.size <= 256, "a frequency table must have 1 to 256 symbols");
  for (size_t s = 0; s < table.size; ++s) table.frequency[s] = in.read_value<uint16_t>();
  require(std::accumulate(table.frequency.begin(), table.frequency.end(), 0u) == kFrequencyTotal,
          "a frequency table does not sum to 16384");
  return table;
}

FrequencyTable FrequencyTable::read_sized(ByteReader& in) {
  const uint32_t length = in.read_value<uint32_t>();
  const FrequencyTable table = read(in);
  require(length == 2u + 2u * table.size, "a frequency table's length does not match its symbol count");
  return table;
}

void FrequencyTable::write(Bytes& out) const {
  write_value(out, size);
  for (size_t s = 0; s < size; ++s) write_value(out, frequency[s]);
}

void FrequencyTable::write_full(Bytes& out) const { FrequencyTable{256, frequency}.write(out); }

void FrequencyTable::write_full_sized(Bytes& out) const {
  write_value(out, static_cast<uint32_t>(sizeof(size) + sizeof(frequency)));
  write_full(out);
}

std::vector<EncodedStream> encode_streams(std::span<const Bytes> runs) {
  std::vector<EncodedStream> streams;
  for (; runs.size() >= 2; runs = runs.subspan(2)) encode_stream_pair(runs[0], runs[1], streams);
  if (!runs.empty()) streams.push_back(encode_stream(runs[0]));
  return streams;
}

StreamDecoder::StreamDecoder(const FrequencyTable& table, ByteView payload)
    : padded_(payload.size() + 2 * kTile + 2), length_(payload.size()) {
  for (const uint8_t byte : ByteReader(payload).read_bytes(4)) state_ = state_ << 8 | byte;
  require(state_ >= kMinState && state_ < kMinState << 8, "a coded stream starts in an invalid state");
  std::copy(payload.begin(), payload.end(), padded_.begin());
  uint32_t start = 0;
  for (size_t s = 0; s < table.size; ++s) {
    ranges_[s] = {start, table.frequency[s]};
    std::fill_n(symbol_of_slot_.data() + start, table.frequency[s], static_cast<uint8_t>(s));
    start += table.frequency[s];
  }
}

inline void StreamDecoder::step(uint32_t& state, const uint8_t*& next, size_t position) {
  const uint32_t slot = state & (kFrequencyTotal - 1);
  const uint8_t symbol = symbol_of_slot_[slot];
  const Range& range = ranges_[symbol];
  state = range.frequency * (state >> kFrequencyBits) + slot - range.start;
  // The byte count is unpredictable, so 0, 1 or 2 bytes are consumed without a branch.
  const uint32_t byte_count = uint32_t{state < kMinState} + uint32_t{state < (kMinState >> 8)};
  const uint64_t extended = uint64_t{state} << 16 | static_cast<uint16_t>(next[0] << 8 | next[1]);
  state = static_cast<uint32_t>(extended >> (16 - 8 * byte_count));
  next += byte_count;
  tile_[position] = symbol;
}

void StreamDecoder::save_state(uint32_t state, const uint8_t* next) {
  state_ = state;
  consumed_ = static_cast<size_t>(next - padded_.data());
  require(consumed_ <= length_, "a coded stream ends too early");
}

void StreamDecoder::advance(std::span<StreamDecoder> streams, size_t count) {
  for (; streams.size() >= 2; streams = streams.subspan(2)) {
    StreamDecoder &a = streams[0], &b = streams[1];
    uint32_t state_a = a.state_, state_b = b.state_;
    const uint8_t *next_a = &a.padded_[a.consumed_], *next_b = &b.padded_[b.consumed_];
    for (size_t i = 0; i < count; ++i) {
      a.step(state_a, next_a, i);
      b.step(state_b, next_b, i);
    }
    a.save_state(state_a, next_a);
    b.save_state(state_b, next_b);
  }
  for (StreamDecoder& last : streams) {
    uint32_t state = last.state_;
    const uint8_t* next = &last.padded_[last.consumed_];
    for (size_t i = 0; i < count; ++i) last.step(state, next, i);
    last.save_state(state, next);
  }
}

void StreamDecoder::finish() const {
  require(state_ == kMinState && consumed_ == length_, "a coded stream ends in an invalid state");
}

Bytes encode_panel(ByteView symbols) {
  if (symbols.empty()) throw std::invalid_argument("an empty panel cannot be entropy coded");
  const EncodedStream stream = encode_stream(symbols);
  Bytes panel;
  stream.table.write_full_sized(panel);
  write_bytes(panel, stream.payload);
  return panel;
}

void decode_panel(ByteView panel, std::span<uint8_t> symbols) {
  ByteReader in(panel);
  const FrequencyTable table = FrequencyTable::read_sized(in);
  StreamDecoder stream(table, in.read_bytes(in.remaining()));
  for (size_t processed = 0; processed < symbols.size(); processed += StreamDecoder::kTile) {
    const size_t count = std::min(StreamDecoder::kTile, symbols.size() - processed);
    StreamDecoder::advance({&stream, 1}, count);
    std::copy_n(stream.tile(), count, &symbols[processed]);
  }
  stream.finish();
}

}  // namespace rml::spz
