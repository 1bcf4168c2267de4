// Builds a Trace from EventBatches, which it can have filled on all cores. It keeps the processes of a file apart:
// their correlations, streams and pids may all collide.
#pragma once

#include "analysis/trace/imports/event_batch.h"
#include "analysis/trace/metadata.h"

#include <deque>
#include <set>

namespace assay::trace {

/// The rule of a remark that quotes the profiler.
inline constexpr std::string_view kProfilersOwn = "profiler";

class Importer {
public:
    /// The stages that each batch goes through. A slot is below slotCount(), and in one stage at a time.
    struct Stages {
        /// In order: gives the slot its next piece of the input; false if there is none.
        std::function<bool(std::size_t slot)> cut;
        /// On any thread.
        std::function<Result<>(std::size_t slot, EventBatch&)> fill;
        /// Optional and in order, once the batch's events have rows from `first` on.
        std::function<void(std::size_t slot, EventId first)> appended;
    };

    Importer(const std::filesystem::path& file, Format format, Progress progress);

    [[nodiscard]] std::size_t slotCount() const { return m_batches.size(); }
    void run(const Stages& stages);

    /// For events that are read on the calling thread. Its texts last. Call flushIfFull() between events.
    [[nodiscard]] EventBatch& batch() { return m_own; }
    void flushIfFull()
    {
        if (m_own.size() >= EventBatch::kEvents) {
            flush();
        }
    }
    /// The row that the next event of batch() will have.
    [[nodiscard]] EventId nextEvent() const { return idAt<EventId>(m_builder.eventCount() + m_own.size()); }

    /// False once something has failed or the user has cancelled. finish() then gives the first cause.
    [[nodiscard]] bool isGoing() const { return m_status.has_value(); }
    /// Returns isGoing().
    bool check(const Result<>& outcome);

    void addDevice(DeviceProperties device) { m_devices.push_back(std::move(device)); }
    void addProperty(std::string_view key, std::string_view text);
    void addProperty(std::string_view key, std::int64_t number);
    /// One that has been made before is left out, and so are any after the first hundred.
    void addRemark(std::string_view rule, std::string_view text);
    void stateOperator(EventId op, EventId work) { m_builder.stateOperator(op, work); }
    /// Where the input ends early.
    void noteCut(std::uint64_t byteOffset) { m_cutAt = m_cutAt.value_or(byteOffset); }

    [[nodiscard]] Result<Trace> finish(std::uint64_t bytes) &&;

private:
    /// A stream of a device, or with `owner` None the pid of a host process.
    struct Claim {
        StringId owner;
        StringId label;
        std::uint64_t process;

        friend bool operator==(const Claim&, const Claim&) = default;
    };
    struct ClaimHash {
        std::size_t operator()(const Claim& claim) const;
    };
    struct Granted {
        StringId label = StringId::None;
        std::uint64_t processNumber = 0;
    };

    void flush();
    void append(EventBatch& batch);
    [[nodiscard]] StringId labelOf(EventBatch& batch, Text text);
    [[nodiscard]] const Granted& grant(const Claim& claim);
    void describeDevices();

    std::filesystem::path m_file;
    Progress m_progress;
    TraceBuilder m_builder;
    EventBatch m_own;
    std::deque<EventBatch> m_batches;
    Result<> m_status;
    std::optional<std::uint64_t> m_cutAt;
    bool m_hasTimedEvent = false;
    std::vector<DeviceProperties> m_devices;
    std::set<Text> m_remarks;

    std::unordered_map<Claim, Granted, ClaimHash> m_granted;
    std::pair<Claim, const Granted*> m_lastGranted{};
    std::map<std::pair<StringId, StringId>, std::size_t> m_claimantCounts;
    std::unordered_map<std::uint64_t, std::uint64_t> m_processNumbers;
};

} // namespace assay::trace
