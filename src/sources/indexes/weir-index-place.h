#pragma once

#include "weir-page-links.h"

G_BEGIN_DECLS

/* A WeirIndexPlace is the folder that a web page may be the index of. A server names a folder by
 * its path, as in /pub/2020/, or a script names it in the query, as in /index.php?dir=2020. */
typedef struct
{
  char *url;    /* (owned) This is the address of the index. */
  char *page;   /* (owned) This is the unescaped path, without a last name such as "index.php". */
  char *key;    /* (owned) (nullable) This parameter of the query names the folder. */
  char *inner;  /* (owned) The query names this folder. It is empty, or ends with a slash. */
  char *folder; /* (owned) The folder's files would have this path, which ends with a slash. */
  /* Windows servers ignore the case that the user typed, and link in their own. */
  gboolean any_case;
} WeirIndexPlace;

typedef enum
{
  WEIR_LEADS_HERE,  /* The link leads to the same folder, perhaps sorted or on another page. */
  WEIR_LEADS_ABOVE, /* The link leads to a folder that holds this one. */
  WEIR_LEADS_BELOW,
  WEIR_LEADS_ASIDE, /* The link leads elsewhere on the same server. */
  WEIR_LEADS_AWAY,  /* The link leads to another server. */
} WeirLead;

/* A WeirIndexTarget says where a link leads, as seen from a place. It is small, since one is kept
 * for each link of a web page. */
typedef struct
{
  WeirLead lead : 3;
  guint is_deeper : 1;        /* The target lies more than one level below. */
  guint has_query : 1;        /* The URL has a query. */
  guint is_in_query : 1;      /* The query names the target, and the path does not. */
  guint has_usual_key : 1;    /* The parameter that names the target is known to name folders. */
  guint is_folder : 1;        /* The name ends with a slash. */
  guint is_file : 1;          /* The parameter that names the target is known to name files. */
  guint has_file_name : 1;    /* The name is a data file's or a checksum file's. */
  guint is_web_page : 1;      /* The name has the extension of a web page or of a script. */
  guint is_shown : 1;         /* The link's text shows the name. */
  guint text_is_name : 1;     /* The link's text reads like the name of a file or of a subfolder. */
  guint is_named_by_text : 1; /* The URL has only a number, and the text names the file. */
  guint acts : 1;             /* The URL has a word such as "delete" or "logout". */
  guint is_in_ancestor : 1;   /* The target lies directly in a folder above this one. */
  guint is_in_namesake : 1;   /* The target lies in another folder that has this folder's name. */
  guint is_numbered_page : 1; /* The path is like "page/2/" or "index2.html". */
  guint parent_hash;          /* This is a hash of the URL of the folder that the target lies in. */
} WeirIndexTarget;

/* @name is the folder's name, if an index above has given one. It is nullable. */
WeirIndexPlace *weir_index_place_new (const char *url, const char *name);
void weir_index_place_free (WeirIndexPlace *self);

/* Returns whether the address has the form of a folder, and not that of a single web page. */
gboolean weir_index_place_is_folder (const WeirIndexPlace *self);

/* Returns where @url leads. @text is the text of its link. @name is set to the target's path below
 * the place, or else to its last name, without a last slash. */
WeirIndexTarget weir_index_place_locate (const WeirIndexPlace *self,
                                         const char *url,
                                         const char *text,
                                         char **name);

/* Returns the number by which the query of @url names a later page than that of @current in the
 * same listing, or 0. Sets @keeps_order to whether the other parameters are the same. */
guint64 weir_index_find_later_page (const char *current, const char *url, gboolean *keeps_order);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirIndexPlace, weir_index_place_free)

G_END_DECLS
