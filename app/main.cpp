#include "analysis/core/io/files.h"
#include "analysis/core/report/picture_pipe.h"
#include "analysis/workspace_kind.h"
#include "app/end_process.h"
#include "models/qt_text.h"
#include "ui/main_window.h"
#include "views/figure_picture.h"
#include "views/report_drawing.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLoggingCategory>
#include <QScreen>
#include <QSettings>
#include <QTemporaryDir>

#include <clocale>
#include <iostream>

namespace assay {

namespace {

constexpr int kRejected = 1;
constexpr int kWrongUsage = 2;

struct Arguments {
    QStringList paths;
    QString screenshot;
    QString page;
    QString theme;
    std::optional<QSize> size;
    bool usesCache = true;
    QString exportFile;
    bool isDraft = false;
    bool draws = false;
};

int fail(int status, const QString& message)
{
    std::cerr << "assay: error: " << message.toStdString() << '\n';
    return status;
}

/// The exit status instead, if there is nothing more to do.
std::variant<Arguments, int> parseArguments(int argc, char** argv)
{
    const QCoreApplication application(argc, argv); // the kind of application depends on the arguments
    const QCommandLineOption screenshot("screenshot", "Save the window as a PNG and exit. Needs no display.",
                                        "out.png");
    const QCommandLineOption page("page", "Open at this page, such as timeline, operators or roofline.", "name");
    const QCommandLineOption theme("theme", "dark or light.", "name");
    const QCommandLineOption size("size", "The window's size, such as 1280x720.", "WxH");
    const QCommandLineOption noCache("no-cache", "Neither read nor write the cache.");
    const QCommandLineOption exportFile(
        "export", "Save the report as .html, .pdf, .md or .xlsx and exit. Needs no display.", "out");
    const QCommandLineOption draft("draft", "Export in spite of errors, marked as a draft.");
    QCommandLineOption draw("draw"); // for assay-cli: see picture_pipe.h
    draw.setFlags(QCommandLineOption::HiddenFromHelp);
    QCommandLineParser parser;
    parser.setApplicationDescription("A workbench for accelerator captures.");
    const QCommandLineOption help({"h", "help"}, "Show this help.");
    const QCommandLineOption version("version", "Show the version.");
    parser.addOptions({help, version, screenshot, exportFile, draft, page, theme, size, noCache, draw});
    parser.addPositionalArgument("paths", "Captures, documents, or folders of them. - is standard input.",
                                 "[FILE|WORKSPACE]...");
    if (!parser.parse(QCoreApplication::arguments())) {
        return fail(kWrongUsage, parser.errorText());
    }
    if (parser.isSet(help) || parser.isSet(version)) {
        std::cout << (parser.isSet(help) ? parser.helpText().toStdString() : "assay " ASSAY_VERSION "\n");
        return 0;
    }

    Arguments arguments{
        parser.positionalArguments(), parser.value(screenshot), parser.value(page),  parser.value(theme), {},
        !parser.isSet(noCache),       parser.value(exportFile), parser.isSet(draft), parser.isSet(draw)};
    if (parser.isSet(exportFile) && (arguments.paths.size() != 1 || !reportFormatOf(toPath(arguments.exportFile)))) {
        return fail(kWrongUsage,
                    "--export takes a name that ends in .html, .pdf, .md or .xlsx, and one file or folder.");
    }
    if (parser.isSet(size)) {
        constexpr int kLargest = 8192;
        const QStringList sides = parser.value(size).split('x');
        arguments.size = QSize(sides.value(0).toInt(), sides.value(1).toInt()).boundedTo({kLargest, kLargest});
        if (arguments.size->isEmpty()) {
            return fail(kWrongUsage, "--size takes a width and a height, such as 1280x720.");
        }
    }
    if (parser.isSet(theme) && arguments.theme != "dark" && arguments.theme != "light") {
        return fail(kWrongUsage, "--theme is dark or light.");
    }
    return arguments;
}

int statusOf(const Result<>& outcome)
{
    if (!outcome) {
        std::cerr << describe(outcome.error()) << '\n';
    }
    return outcome ? 0 : kRejected;
}

int drawFigures()
{
    const auto draw = [](std::span<const Figure> figures, PictureFormat format) {
        return figurePictures(figures, format)();
    };
    return statusOf(readBytes("-")
                        .and_then([&](std::string_view request) { return answerDrawing(request, draw); })
                        .map([](std::string_view answer) { std::cout << answer; }));
}

Result<Report> reportFor(Sources& sources, const JobRunner& jobs, const QString& path)
{
    if (const DocumentKind workspace = workspaceKind(); workspace.recognises(toPath(path))) {
        return workspace.report({toPath(path)});
    }
    sources.open(path);
    jobs.waitUntilIdle();
    const std::optional<Diagnostic>& error = sources.current()->error;
    return error ? Failure(*error) : sources.currentView()->report()({});
}

int exportWithoutWindow(Sources& sources, const JobRunner& jobs, const Arguments& arguments)
{
    return statusOf(reportFor(sources, jobs, arguments.paths.front()).and_then([&](const Report& report) {
        for (const Diagnostic& problem : report.problems) {
            std::cerr << describe(problem) << '\n';
        }
        return exportReport(report, toPath(arguments.exportFile), drawnOptions(report, arguments.isDraft)());
    }));
}

int takeScreenshot(MainWindow& window, const JobRunner& jobs, const Arguments& arguments)
{
    jobs.waitUntilIdle();
    const Source* source = window.sources().current();
    for (const Diagnostic& problem : window.sources().currentProblems()) {
        std::cerr << describe(problem) << '\n';
    }
    if (DocumentView* view = window.sources().currentView();
        view != nullptr && !arguments.page.isEmpty() && view->pages().currentPage() != arguments.page) {
        QStringList pages;
        std::ranges::transform(view->pages().pages(), std::back_inserter(pages), &Page::id);
        return fail(kWrongUsage,
                    QString("There is no page \"%1\". Choose from: %2.").arg(arguments.page, pages.join(", ")));
    }
    const int status =
        statusOf(saveExport(toPath(arguments.screenshot), toPng(window.grab().toImage()), window.sources().evidence()));
    return source != nullptr && source->error ? kRejected : status;
}

int run(int argc, char** argv)
{
    const std::variant<Arguments, int> parsed = parseArguments(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) {
        return *status;
    }
    const auto& arguments = std::get<Arguments>(parsed);
    const bool isHeadless = !arguments.screenshot.isEmpty() || !arguments.exportFile.isEmpty() || arguments.draws;
    if (isHeadless) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        QLoggingCategory::setFilterRules("default.warning=false"); // that platform warns of each thing it lacks
    } else if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
               qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        return fail(kRejected, "There is no display. Use assay-cli, or assay --screenshot OUT.png FILE.");
    }

    const QApplication application(argc, argv);
    // Qt has taken on the user's locale, in which C libraries would write decimal commas into files.
    std::setlocale(LC_NUMERIC, "C"); // NOLINT(concurrency-mt-unsafe): no job runs yet
    QApplication::setDesktopFileName("org.assay.Assay");
    // A screenshot or an export shows the defaults, and leaves no trace in the user's settings.
    const auto scratch = isHeadless ? std::make_unique<QTemporaryDir>() : nullptr;
    const auto settings = scratch ? std::make_unique<QSettings>(scratch->filePath("assay.ini"), QSettings::IniFormat)
                                  : std::make_unique<QSettings>("assay", "assay");
    Theme theme(arguments.theme.isEmpty() ? MainWindow::prefersDark(*settings) : arguments.theme == "dark");
    JobRunner jobs;
    const Services services{theme, jobs, arguments.usesCache, !isHeadless, arguments.page};
    if (arguments.draws) {
        return drawFigures();
    }
    if (!arguments.exportFile.isEmpty()) {
        Sources sources(services);
        return exportWithoutWindow(sources, jobs, arguments);
    }
    MainWindow window(services, *settings);
    window.sources().openAll(arguments.paths);
    const QSize room = isHeadless ? window.size() : window.screen()->availableSize();
    window.resize(arguments.size.value_or(window.size().boundedTo(room)));
    window.show();
    return isHeadless ? takeScreenshot(window, jobs, arguments) : QApplication::exec();
}

} // namespace

} // namespace assay

int main(int argc, char** argv)
{
    assay::endProcess(assay::run(argc, argv));
}
