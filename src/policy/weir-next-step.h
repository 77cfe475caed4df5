#pragma once

#include "weir-file.h"
#include "weir-options.h"

G_BEGIN_DECLS

/* A step is what a run does next with a waiting row. */
typedef enum
{
  WEIR_NEXT_DOWNLOAD,
  WEIR_NEXT_LIST,           /* The row is a listing request of a source. */
  WEIR_NEXT_ASK_SIZE,       /* A metadata request finds the file's size. */
  WEIR_NEXT_ASK_IF_CHANGED, /* A metadata request finds whether the saved version is current. */
  WEIR_NEXT_ASK_IF_SAME,    /* A metadata request finds whether a candidate is the server's file. */
  WEIR_NEXT_PASS_OVER,      /* The run saves nothing, so the row waits for one that does. */
  WEIR_NEXT_CHECK_HOST,     /* No row has this step. It is the request for a host's known file. */
} WeirNextStep;

WeirNextStep weir_next_step_choose (const WeirFile *file, WeirPurpose purpose);

G_END_DECLS
