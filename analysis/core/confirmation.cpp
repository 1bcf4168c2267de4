#include "analysis/core/confirmation.h"

#include <QDateTime>

#include <pwd.h>

#include <array>
#include <unistd.h>

namespace assay {

std::string nowUtc()
{
    return QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
}

std::string userName()
{
    passwd entry{};
    passwd* account = nullptr;
    std::array<char, 4096> texts{};
    getpwuid_r(getuid(), &entry, texts.data(), texts.size(), &account);
    if (account == nullptr) {
        return {};
    }
    const std::string_view about = account->pw_gecos;
    const std::string_view fullName = about.substr(0, about.find(','));
    return std::string(fullName.empty() ? account->pw_name : fullName);
}

} // namespace assay
