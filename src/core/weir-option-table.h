#pragma once

#include "weir-options.h"

G_BEGIN_DECLS

/* The one table of the options that users can set. The command's flags and help, the window's
 * settings, Copy as Command and the defaults all come from it. A new option needs a member of
 * WeirOptions, a row of the table, and the code that acts on it. */

typedef enum
{
  WEIR_OPTION_FLAG,     /* gboolean */
  WEIR_OPTION_COUNT,    /* guint, from .least to .most */
  WEIR_OPTION_JOBS,     /* guint, a count or "auto" */
  WEIR_OPTION_SECONDS,  /* gint64, in microseconds */
  WEIR_OPTION_RATE,     /* guint64, in bytes a second */
  WEIR_OPTION_EXISTING, /* WeirExisting */
  WEIR_OPTION_TEXT,     /* char * */
  WEIR_OPTION_PATH,     /* char * */
} WeirOptionType;

/* Every string is static. */
typedef struct
{
  const char *flag; /* Without its dashes. */
  char letter;
  const char *key; /* In GSettings, if that is not the flag. */
  WeirOptionType type;
  glong offset; /* Of the member of WeirOptions. */
  guint least;
  guint most;
  double usual;      /* The default, in the unit that users type. */
  const char *help;  /* Not translated yet. */
  const char *value; /* What the help calls the value. Not translated yet. */
} WeirOption;

/* The table ends with a row that has no flag. */
extern const WeirOption weir_option_table[];

/* For all types but the last two. Numbers are in the unit that users type. */
double weir_option_get_number (const WeirOption *option, const WeirOptions *options);
void weir_option_set_number (const WeirOption *option, WeirOptions *options, double number);
/* Returns the address of the option's owned, nullable string, or NULL if the option is a number. */
char **weir_option_find_text (const WeirOption *option, const WeirOptions *options);

/* Sets a number from what was typed on a command line. */
gboolean weir_option_parse (const WeirOption *option,
                            WeirOptions *options,
                            const char *text,
                            GError **error);
/* What would have to be typed after the flag of a number, or NULL if the option has its default. */
char *weir_option_format_number (const WeirOption *option, const WeirOptions *options);

/* Sets @error to say that the option @flag takes what is @expected, not @text. Returns FALSE. */
gboolean
weir_option_refuse (const char *flag, const char *text, const char *expected, GError **error);

G_END_DECLS
