#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "weir-command.h"
#include "weir-engine.h"
#include "weir-printer.h"
#include "weir-text.h"
#include "weir-verbose.h"

int
main (int argc, char **argv)
{
  g_autoptr (WeirArguments) arguments = NULL;
  g_autoptr (GError) error = NULL;

  weir_text_init ();
  g_set_prgname ("weir-cli");

  arguments = weir_arguments_parse (argv, &error);
  if (arguments == NULL)
    {
      weir_print_message (error->message);
      weir_print_message (_ ("Try “weir-cli --help”."));
      return WEIR_EXIT_WRONG_CALL;
    }
  if (arguments->version)
    {
      g_print ("weir-cli %s\n", WEIR_VERSION);
      return WEIR_EXIT_SUCCESS;
    }

  if (!weir_engine_prepare_process (&error))
    {
      weir_print_message (error->message);
      return WEIR_EXIT_WRONG_CALL;
    }
  if (arguments->verbose)
    weir_verbose_enable ();

  /* Scripts read the JSON output, so the reasons in it are not translated. */
  if (arguments->json)
    setlocale (LC_MESSAGES, "C");
  return weir_command_run (arguments);
}
