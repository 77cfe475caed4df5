#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A request that listing a source takes, and what its reply is to be read as. */

typedef enum
{
  WEIR_PAGE_OPTIONAL = 1 << 0,  /* If the server has no such thing, it is read without a body. */
  WEIR_PAGE_CONTINUES = 1 << 1, /* It is the next page of the one before. */
  WEIR_PAGE_SUMMED = 1 << 2,    /* The checksum files that it lists have been read. */
} WeirSourcePageFlags;

/* Every string is owned, and empty if it has nothing to say. */
typedef struct
{
  char *kind;
  WeirSourcePageFlags flags;
  guint depth;     /* 1 is the source's own folder. */
  guint parent;    /* The row of the page that led to it. */
  char *origin;    /* The source's own. */
  char *folder;    /* Where its files go, with a slash at the end. */
  char *ancestors; /* A hash of the names in each folder above it. */
  char *note;      /* For the kind's own use. */
} WeirSourcePage;

/* As a queue holds it. */
char *weir_source_page_to_string (const WeirSourcePage *page);
WeirSourcePage *weir_source_page_parse (const char *text);
void weir_source_page_free (WeirSourcePage *page);

/* The start of that string, which tells apart the pages that have one URL. */
char *weir_source_page_dup_key (const WeirSourcePage *page);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirSourcePage, weir_source_page_free)

G_END_DECLS
