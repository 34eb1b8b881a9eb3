// Data in other processes. Python carries the messages between the client and the shards.
#include "bindings/backend.hpp"
#include "bindings/fields.hpp"
#include "bindings/kernel_registry.hpp"
#include "cluster/backend.hpp"
#include "cluster/data.hpp"
#include "cluster/shard.hpp"

namespace rml::bindings {
namespace {

using namespace pybind11::literals;
using ByteArray = NumpyArray<uint8_t>;

ByteArray to_byte_array(cluster::Writer writer) {
  const cluster::Bytes bytes = writer.get_bytes();
  const py::capsule owner(new cluster::Writer(std::move(writer)),
                          [](void* pointer) { delete static_cast<cluster::Writer*>(pointer); });
  return ByteArray(std::ssize(bytes), reinterpret_cast<const uint8_t*>(bytes.data()), owner);
}

cluster::Reader create_reader(const ByteArray& bytes) {
  return cluster::Reader(std::as_bytes(std::span(bytes.data(), bytes.size())));
}

// The result can be released without the GIL.
std::shared_ptr<py::object> share_object(py::object object) {
  return {new py::object(std::move(object)), [](py::object* pointer) {
            py::gil_scoped_acquire gil;
            delete pointer;
          }};
}

py::tuple convert_message(cluster::Message message) {
  py::list slices;
  for (cluster::Writer& slice : message.slices) slices.append(to_byte_array(std::move(slice)));
  return py::make_tuple(to_byte_array(std::move(message.commands)), slices);
}

// `session` has the attribute `bounds` and the method `exchange`.
cluster::ShardSet convert_session(const py::object& session, Axis axis) {
  return {axis, session.attr("bounds").cast<std::vector<int64_t>>(),
          [shared = share_object(session)](cluster::Message updates, cluster::Message query) {
            py::gil_scoped_acquire gil;
            py::list arrays;
            cluster::Replies replies{share_object(arrays), {}};
            for (const py::handle reply : shared->attr("exchange")(convert_message(std::move(updates)),
                                                                   convert_message(std::move(query)))) {
              const auto bytes = reply.cast<ByteArray>();
              arrays.append(bytes);
              replies.readers.push_back(create_reader(bytes));
            }
            return replies;
          }};
}

cluster::KernelName get_kernel_name(const RegisteredKernel* kernel) {
  for (const auto& [name, entry] : get_kernel_registry()) {
    if (entry.get_kernel() == kernel) return {name, entry.option_bytes};
  }
  throw std::logic_error("the kernel is not in the registry");
}

std::shared_ptr<Data> connect_shards(const std::shared_ptr<CpuBackend>& host, int64_t row_count,
                                     const py::function& open_session, const LayoutOptions& layout_options,
                                     bool is_single_precision, bool has_resident_arrays) {
  const auto open_shards = [shared = share_object(open_session)](Axis axis) {
    py::gil_scoped_acquire gil;
    return convert_session((*shared)(axis), axis);
  };
  const auto columns = std::make_shared<cluster::Connection>(open_shards(kColumns), host);
  std::shared_ptr<Backend> backend = host;
  if (has_resident_arrays) backend = std::make_shared<cluster::ClusterBackend>(columns, row_count);
  return std::make_shared<cluster::ClusterData>(
      *backend, row_count, columns,
      cluster::ClusterData::Options{layout_options, is_single_precision,
                                    [open_shards] { return open_shards(kRows); }, get_kernel_name});
}

}  // namespace

void bind_remote(py::module_ module) {
  module.attr("VERSION") = RML_VERSION;
  module.def("connect_shards", connect_shards, "host"_a, "row_count"_a, "open_session"_a, "layout_options"_a,
             "is_single_precision"_a, "has_resident_arrays"_a);
  py::class_<cluster::ShardPanels>(module, "ShardPanels")
      .def(py::init([](const std::vector<const HeldInput*>& panels, Axis axis, int64_t offset, int threads) {
             std::vector<Input> inputs;
             for (const HeldInput* panel : panels) inputs.push_back(panel->checked());
             return std::make_unique<cluster::ShardPanels>(std::move(inputs), axis, offset, threads);
           }),
           "panels"_a, "axis"_a, "offset"_a, "threads"_a, py::keep_alive<1, 2>());
  py::class_<cluster::ShardSession>(module, "ShardSession")
      .def(py::init([](cluster::ShardPanels& panels) {
             return std::make_unique<cluster::ShardSession>(
                 panels, [](const std::string& name) { return get_kernel_registry().at(name).get_kernel(); });
           }),
           "panels"_a, py::keep_alive<1, 2>())
      .def(
          "execute",
          [](cluster::ShardSession& session, const ByteArray& commands, const ByteArray& slices) {
            const cluster::Reader readers[] = {create_reader(commands), create_reader(slices)};
            return to_byte_array(without_gil([&] { return session.execute(readers[0], readers[1]); }));
          },
          "commands"_a, "slices"_a);
}

}  // namespace rml::bindings
