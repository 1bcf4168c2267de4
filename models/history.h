// The way back from zooms and filters.
#pragma once

#include <QElapsedTimer>

#include <deque>
#include <functional>

namespace assay {

class History {
public:
    /// Notes how to undo a change. Changes of one `gesture` in quick succession, like a held key, are one step.
    void record(std::function<void()> undo, const void* gesture = nullptr)
    {
        if (m_isUndoing) {
            return;
        }
        if (gesture == nullptr || gesture != m_gesture || m_sinceLast.hasExpired(kGesturePauseMs)) {
            m_steps.push_back(std::move(undo));
        }
        if (m_steps.size() > kMostSteps) {
            m_steps.pop_front();
        }
        m_gesture = gesture;
        m_sinceLast.start();
    }

    void undo()
    {
        if (m_steps.empty()) {
            return;
        }
        m_isUndoing = true;
        m_steps.back()();
        m_steps.pop_back();
        m_isUndoing = false;
        m_gesture = nullptr;
    }

private:
    static constexpr int kGesturePauseMs = 600;
    static constexpr std::size_t kMostSteps = 200;

    std::deque<std::function<void()>> m_steps;
    const void* m_gesture = nullptr;
    QElapsedTimer m_sinceLast;
    bool m_isUndoing = false;
};

} // namespace assay
