// Runs one of the two programs as a script would, with no display.
#pragma once

#include "tests/support/catch.h"
#include "tests/support/scratch.h"
#include "tests/support/traces.h"

#include <QProcess>

namespace assay::test {

struct Run {
    int status = 0;
    std::string out;
    std::string err;
};

inline Run run(const char* program, const Texts& arguments, const std::string& input = {})
{
    QStringList words;
    std::ranges::transform(arguments, std::back_inserter(words), QString::fromStdString);
    qunsetenv("DISPLAY");
    qunsetenv("WAYLAND_DISPLAY");
    qunsetenv("QT_QPA_PLATFORM");
    QProcess process;
    process.start(program, words);
    process.write(input.data(), std::ssize(input));
    process.closeWriteChannel();
    REQUIRE(process.waitForFinished());
    REQUIRE(process.exitStatus() == QProcess::NormalExit);
    return {process.exitCode(), process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace assay::test
