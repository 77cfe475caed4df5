#pragma once

#include "weir-arguments.h"

G_BEGIN_DECLS

/* When several exit statuses apply, the highest is used. */
enum
{
  WEIR_EXIT_SUCCESS = 0,
  WEIR_EXIT_INCOMPLETE = 1,
  WEIR_EXIT_WRONG_CALL = 2,
  WEIR_EXIT_SIGNAL = 128, /* The signal's number is added to this. */
};

/* Does what the arguments say, and returns the exit status. */
int weir_command_run (WeirArguments *arguments);

G_END_DECLS
