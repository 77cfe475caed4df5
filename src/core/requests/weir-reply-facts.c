#include "weir-reply-facts.h"

void
weir_reply_facts_clear (WeirReplyFacts *facts)
{
  g_clear_error (&facts->failure);
  g_free (facts->login_origin);
  g_free (facts->login_prompt);
  g_clear_pointer (&facts->secrets, g_ptr_array_unref);
  g_free (facts->explanation);
  g_free (facts->validator);
  g_free (facts->digest);
  g_free (facts->suggested_name);
  g_free (facts->content_type);
  g_free (facts->coding_name);
  g_free (facts->links);
  g_free (facts->commit);
  g_free (facts->final_url);
  *facts = WEIR_REPLY_FACTS_INIT;
}
