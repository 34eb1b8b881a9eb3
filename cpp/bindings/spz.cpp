#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <string_view>

#include "bindings/bindings.hpp"
#include "spz/rans.hpp"
#include "spz/section.hpp"

namespace rml::bindings {
namespace {

using namespace spz;
using namespace py::literals;

template <class T>
std::span<const T> as_span(const NumpyArray<T>& array) {
  return {array.data(), static_cast<size_t>(array.size())};
}

ByteView as_span(std::string_view bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

py::bytes to_python(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Section open_section(std::shared_ptr<File> file, std::string_view index, uint32_t rows, uint32_t columns,
                     uint32_t chunk_columns, uint64_t entries, int type, uint64_t data_begin,
                     uint64_t data_end, const NumpyArray<int32_t>& row_map) {
  std::vector<int32_t> map(row_map.data(), row_map.data() + row_map.size());
  return {std::move(file),
          as_span(index),
          {rows, columns, chunk_columns, entries, type, data_begin, data_end, std::move(map)}};
}

NumpyArray<int64_t> count_chunk_entries(const Section& section) {
  NumpyArray<int64_t> counts(static_cast<py::ssize_t>(section.chunk_count()));
  for (size_t c = 0; c < section.chunk_count(); ++c) counts.mutable_data()[c] = section.chunk(c).entries;
  return counts;
}

py::tuple decode_section(const Section& section, const NumpyArray<int64_t>& chunks, int threads) {
  py::ssize_t columns = 0, entries = 0;
  for (const int64_t c : as_span(chunks)) {
    columns += section.chunk(c).columns;
    entries += section.chunk(c).entries;
  }
  NumpyArray<double> values(entries);
  NumpyArray<int32_t> rows(entries);
  NumpyArray<int64_t> starts(columns + 1);
  starts.mutable_data()[0] = 0;
  const ChunkOutput out{starts.mutable_data() + 1, rows.mutable_data(), values.mutable_data()};
  without_gil([&] {
    ThreadPool pool(threads, check_signals);
    section.decode(as_span(chunks), out, pool);
  });
  return py::make_tuple(values, rows, starts);
}

py::tuple encode_section(const py::array& values, const NumpyArray<int32_t>& rows,
                         const NumpyArray<int64_t>& starts, int code, uint32_t chunk_columns,
                         uint32_t first_column, uint64_t first_byte, int threads) {
  const ValueType type = parse_value_type(code);
  const ColumnsView columns{as_span(starts), rows.data(), values.data()};
  const py::ssize_t width = type == ValueType::kQuant8 ? sizeof(float) : get_stored_width(type);
  if (chunk_columns == 0 || values.itemsize() != width || !(values.flags() & py::array::c_style) ||
      starts.size() == 0 || columns.starts.front() < 0 || !std::ranges::is_sorted(columns.starts) ||
      columns.starts.back() > std::min(values.size(), rows.size())) {
    throw std::invalid_argument("values, rows and starts are not a valid CSC matrix of value_type");
  }
  const auto chunks = without_gil([&] {
    ThreadPool pool(threads, check_signals);
    return encode_chunks(columns, type, {chunk_columns, first_column, first_byte}, pool);
  });
  Bytes index;
  py::list streams;
  for (const EncodedChunk& chunk : chunks) {
    write_value(index, chunk.entry);
    streams.append(to_python(chunk.streams));
  }
  return py::make_tuple(to_python(index), streams);
}

py::bytes read_file(const File& file, uint64_t offset, uint64_t length) {
  return to_python(without_gil([&] { return file.read(offset, length); }));
}

py::bytes compress_panel(const NumpyArray<uint8_t>& symbols) {
  return to_python(without_gil([&] { return encode_panel(as_span(symbols)); }));
}

NumpyArray<uint8_t> decompress_panel(std::string_view panel, size_t count) {
  NumpyArray<uint8_t> symbols(static_cast<py::ssize_t>(count));
  const std::span out(symbols.mutable_data(), count);
  without_gil([&] { decode_panel(as_span(panel), out); });
  return symbols;
}

}  // namespace

void bind_spz(py::module_ core) {
  py::module_ module = core.def_submodule("spz", "The codec of .spz files.");
  py::register_exception<FormatError>(module, "FormatError", PyExc_ValueError);
  py::class_<File, std::shared_ptr<File>>(module, "File")
      .def(py::init<const std::filesystem::path&>(), "path"_a)
      .def(py::init<int>(), py::kw_only(), "descriptor"_a)
      .def_property_readonly("size", &File::size)
      .def("read", &read_file, "offset"_a, "length"_a)
      .def("close", &File::close);
  py::class_<Section, std::shared_ptr<Section>>(module, "Section")
      .def(py::init(&open_section), "file"_a, "index"_a, py::kw_only(), "rows"_a, "columns"_a,
           "chunk_columns"_a, "entries"_a, "value_type"_a, "data_begin"_a, "data_end"_a, "row_map"_a)
      .def_property_readonly("rows", [](const Section& self) { return self.layout().rows; })
      .def_property_readonly("columns", [](const Section& self) { return self.layout().columns; })
      .def_property_readonly("chunk_columns", [](const Section& self) { return self.layout().chunk_columns; })
      .def("count_chunk_entries", &count_chunk_entries)
      .def("decode", &decode_section, "chunks"_a, "threads"_a);
  module.def("encode", &encode_section, "values"_a, "rows"_a, "starts"_a, py::kw_only(), "value_type"_a,
             "chunk_columns"_a, "first_column"_a, "first_byte"_a, "threads"_a);
  module.def("compress", &compress_panel, "symbols"_a);
  module.def("decompress", &decompress_panel, "panel"_a, "count"_a);
}

}  // namespace rml::bindings
