#pragma once

#include "weir-options.h"

G_BEGIN_DECLS

/* The one table of the options that users can set. The command's flags and help, the window's
 * settings, Copy as Command and the defaults all come from it. A new option needs a member of
 * WeirOptions, a row of the table, and the code that acts on it. */

typedef enum
{
  WEIR_OPTION_FLAG,     /* The member is a gboolean. */
  WEIR_OPTION_COUNT,    /* The member is a guint from .least to .most. */
  WEIR_OPTION_JOBS,     /* The member is a guint, typed as a count or "auto". */
  WEIR_OPTION_SECONDS,  /* The member is a gint64 in microseconds. */
  WEIR_OPTION_RATE,     /* The member is a guint64 in bytes a second. */
  WEIR_OPTION_EXISTING, /* The member is a WeirExisting. */
  WEIR_OPTION_TEXT,     /* The member is a string. */
  WEIR_OPTION_PATH,     /* The member is a string that names a file or a folder. */
} WeirOptionType;

/* A WeirOption is one row of the table. Its strings are static. */
typedef struct
{
  const char *flag; /* (unowned) The flag is given without its dashes. */
  char letter;
  /* (unowned) (nullable) The GSettings key is given if it differs from the flag. */
  const char *key;
  WeirOptionType type;
  glong offset; /* The option's member is at this offset in WeirOptions. */
  guint least;
  guint most;
  double usual;      /* This is the default, in the unit that users type. */
  const char *help;  /* (unowned) The help is not translated yet. */
  const char *value; /* (unowned) (nullable) The help calls the value by this untranslated word. */
} WeirOption;

/* The table ends with a row that has no flag. */
extern const WeirOption weir_option_table[];

/* These two functions work on every type but text and path. Numbers are in the unit that users
 * type. */
double weir_option_get_number (const WeirOption *option, const WeirOptions *options);
void weir_option_set_number (const WeirOption *option, WeirOptions *options, double number);
/* Returns the address of the option's owned, nullable string, or NULL if the option is a number. */
char **weir_option_find_text (const WeirOption *option, const WeirOptions *options);

/* Sets a number from what was typed on a command line. */
gboolean weir_option_parse (const WeirOption *option,
                            WeirOptions *options,
                            const char *text,
                            GError **error);
/* Returns what would have to be typed after the flag of a number, or NULL if the option has its
 * default. */
char *weir_option_format_number (const WeirOption *option, const WeirOptions *options);

/* Sets @error to say that the option @flag takes what is @expected, not @text. Returns FALSE. */
gboolean
weir_option_refuse (const char *flag, const char *text, const char *expected, GError **error);

G_END_DECLS
