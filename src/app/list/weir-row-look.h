#pragma once

#include "weir-file.h"
#include "weir-progress.h"

G_BEGIN_DECLS

typedef enum
{
  WEIR_BAR_NONE,
  WEIR_BAR_FRACTION,
  WEIR_BAR_PULSE, /* The length is unknown. */
} WeirBar;

/* A look holds the words and the icon that show the state of a row. */
typedef struct
{
  const char *icon; /* (unowned) */
  const char *tone; /* (unowned) The name of a CSS class. */
  char *status;     /* (owned) */
  /* The status without sizes, for use beside the size column. */
  char *brief;     /* (owned) (nullable) */
  char *size;      /* (owned) (nullable) */
  char *speed;     /* (unowned) (nullable) */
  char *time_left; /* (unowned) (nullable) */
  WeirBar bar;
  double fraction;
  /* Unless it is 0, this map is drawn in place of the fraction. See WeirActivity. */
  guint64 map;
} WeirRowLook;

/* A context holds what the engine currently reports about a row. */
typedef struct
{
  WeirRunState run;
  const WeirActivity *activity; /* (unowned) (nullable) */
  const WeirHostStatus *host;   /* (unowned) (nullable) */
} WeirRowContext;

void weir_row_look_init (WeirRowLook *look, const WeirFile *file, const WeirRowContext *context);
void weir_row_look_clear (WeirRowLook *look);
gboolean weir_row_look_equal (const WeirRowLook *look, const WeirRowLook *other);

G_END_DECLS
