// A .acurep file is protobuf. Its packets lie at fields 1, then 88, then 15; everything else is passed over.
#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/ppu/acu/counters.h"

#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>

#include <cmath>

namespace assay::ppu {

namespace {

using protozero::pbf_reader;
using Wire = protozero::pbf_wire_type;

bool isAt(const pbf_reader& message, std::uint32_t field, Wire wire)
{
    return message.tag() == field && message.wire_type() == wire;
}

void forEach(pbf_reader message, std::uint32_t field, const auto& take)
{
    while (message.next(field, Wire::length_delimited)) {
        take(message.get_message());
    }
}

class ReportReader {
public:
    ReportReader(std::string_view bytes, const std::filesystem::path& file)
        : m_bytes(bytes)
        , m_file(file)
    {
    }

    Counters read()
    {
        try {
            forEach({m_bytes.data(), m_bytes.size()}, 1, [this](pbf_reader outer) {
                forEach(outer, 88, [this](pbf_reader inner) {
                    forEach(inner, 15, [this](pbf_reader packet) { readPacket(packet); });
                });
            });
        } catch (const protozero::exception& error) {
            fail(fmt::format("The file is cut short or is no ACU report: {}.", error.what()));
        }
        if (m_counters.packets.empty()) {
            fail("The report has no packet of samples. Collect it with PM sampling.");
        }
        return std::move(m_counters);
    }

private:
    [[noreturn]] void fail(std::string message) const
    {
        reject("ACU-REPORT", m_file, std::move(message), {.byteOffset = m_offset});
    }

    void moveTo(const pbf_reader& message)
    {
        m_offset = static_cast<std::uint64_t>(message.data().data() - m_bytes.data());
    }

    void readPacket(pbf_reader packet)
    {
        PacketHeader header;
        const std::size_t streamsBefore = m_counters.streams.size();
        while (packet.next()) {
            const auto* const field = std::ranges::find(kPacketHeaderFields, packet.tag());
            if (field != kPacketHeaderFields.end() && packet.wire_type() == Wire::varint) {
                header[static_cast<std::size_t>(field - kPacketHeaderFields.begin())] = packet.get_uint64();
            } else if (isAt(packet, 3, Wire::length_delimited)) {
                m_counters.streams.push_back(readMetric(packet.get_message()));
            } else {
                packet.skip();
            }
        }
        if (m_counters.streams.size() > streamsBefore) {
            m_counters.packets.push_back(header);
        }
    }

    Stream readMetric(pbf_reader metric)
    {
        moveTo(metric);
        Stream stream{m_counters.packets.size()};
        for (pbf_reader names = metric; names.next(1, Wire::length_delimited);) {
            stream.metric = names.get_string();
        }
        if (trimmed(stream.metric).empty() || !decodeText(m_file, stream.metric)) {
            fail(fmt::format("A metric of packet {} has no name.", stream.packet));
        }
        forEach(metric, 3, [&](pbf_reader sample) { stream.samples.push_back(readSample(sample, stream)); });
        if (stream.samples.empty()) {
            fail(fmt::format("{} has no samples.", printable(stream.key())));
        }
        return stream;
    }

    Sample readSample(pbf_reader sample, const Stream& stream)
    {
        moveTo(sample);
        Interval window{-1, -1};
        double value = std::numeric_limits<double>::quiet_NaN();
        while (sample.next()) {
            if (isAt(sample, 1, Wire::varint) || isAt(sample, 3, Wire::varint)) {
                Nanoseconds& edgeNs = sample.tag() == 1 ? window.startNs : window.endNs;
                edgeNs = sample.get_int64();
            } else if (isAt(sample, 2, Wire::fixed64)) {
                value = sample.get_double();
            } else {
                sample.skip();
            }
        }
        if (window.startNs < 0 || window.endNs <= window.startNs || !std::isfinite(value)) {
            fail(fmt::format("Sample {} of {} lacks a start, a finite value or a later end.", stream.samples.size(),
                             printable(stream.key())));
        }
        return {window, value};
    }

    std::string_view m_bytes;
    const std::filesystem::path& m_file;
    std::optional<std::uint64_t> m_offset;
    Counters m_counters;
};

} // namespace

Counters readReport(std::string_view bytes, const std::filesystem::path& file)
{
    Counters counters = ReportReader(bytes, file).read();
    interpret(counters, file);
    return counters;
}

} // namespace assay::ppu
