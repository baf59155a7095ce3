// The only file that sees CLI11, which is slow to compile.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "carom/cli.hpp"

namespace carom::cli {

Outcome Command::run(const std::string& program, std::vector<std::string> arguments) {
  const std::string title = program + " " + name_;
  CLI::App app{summary_, title};
  app.footer("Example:\n  " + program + " " + example_);
  app.allow_windows_style_options(false);
  if (has_config_) {
    app.set_config("--config", "", "A file of further options, as name = value lines");
    app.allow_config_extras(CLI::config_extras_mode::error);
  }

  for (const Option& option : options_) {
    const auto read = [&option](const CLI::results_t& texts) {
      for (const std::string& text : texts) {
        if (const Result<> done = option.read_(text); !done) {
          throw CLI::ValidationError(option.names_, done.error().text());
        }
      }
      return true;
    };
    CLI::Option* added = app.add_option(option.names_, read, option.help_);
    added->type_name(option.type_)->default_str(option.default_)->required(option.required_);
    if (!option.variable_.empty()) added->envname(option.variable_);
    if (option.type_.empty()) added->expected(0)->take_last();
    if (option.repeats_) added->expected(1, -1)->take_all()->allow_extra_args(added->get_positional());
  }

  try {
    std::ranges::reverse(arguments);  // CLI11 takes them last first.
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    const std::string help = app.help();
    print(std::string_view{help}.substr(0, help.find_last_not_of('\n') + 1));
    return Exit::ok;
  } catch (const CLI::ParseError& error) {
    return Error{std::string{error.what()} + "\nSee " + title + " --help."};
  }
  return action_();
}

}  // namespace carom::cli
