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

/* A row's state in words and pictures. */
typedef struct
{
  const char *icon;
  const char *tone; /* A CSS class. */
  char *status;     /* Owned. */
  char *brief;      /* Owned: the same without sizes, for beside a column of those. */
  char *size;       /* Owned and nullable, as are the next two. */
  char *speed;
  char *time_left;
  WeirBar bar;
  double fraction;
  guint64 map; /* In place of that, unless it is 0: see WeirActivity. */
} WeirRowLook;

/* What the engine says of a row just now. */
typedef struct
{
  WeirRunState run;
  const WeirActivity *activity; /* Nullable. */
  const WeirHostStatus *host;   /* Nullable. */
} WeirRowContext;

void weir_row_look_init (WeirRowLook *look, const WeirFile *file, const WeirRowContext *context);
void weir_row_look_clear (WeirRowLook *look);
gboolean weir_row_look_equal (const WeirRowLook *look, const WeirRowLook *other);

G_END_DECLS
