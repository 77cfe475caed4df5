#include "weir-application.h"
#include "weir-engine.h"
#include "weir-text.h"

int
main (int argc, char **argv)
{
  g_autoptr (WeirApplication) application = NULL;
  g_autoptr (GError) error = NULL;

  weir_text_init ();
  if (!weir_engine_prepare_process (&error))
    {
      g_printerr ("weir: %s\n", error->message);
      return EXIT_FAILURE;
    }
  application = weir_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
