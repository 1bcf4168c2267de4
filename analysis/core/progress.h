// The link between a long job and whoever waits for it: progress goes one way, cancellation the other.
#pragma once

#include "analysis/core/diagnostic.h"

#include <functional>
#include <stop_token>

namespace assay {

class Progress {
public:
    /// Called on any thread, but never by two at once. The fraction is absent where the end is unknown.
    using Listener = std::function<void(std::string_view stage, std::optional<double> fraction)>;

    Progress() = default;
    explicit Progress(std::stop_token stop, Listener listener = {})
        : m_stop(std::move(stop))
        , m_listener(std::move(listener))
    {
    }

    void report(std::string_view stage, std::optional<double> fraction = {}) const
    {
        if (m_listener) {
            m_listener(stage, fraction);
        }
    }

    [[nodiscard]] bool isCancelled() const { return m_stop.stop_requested(); }

private:
    std::stop_token m_stop;
    Listener m_listener;
};

inline constexpr std::string_view kCancelled = "cancelled";

[[nodiscard]] inline Failure cancelled()
{
    return failure(kCancelled, {}, "Cancelled.");
}

} // namespace assay
