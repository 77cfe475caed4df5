#include "weir-next-step.h"

WeirNextStep
weir_next_step_choose (const WeirFile *file, WeirPurpose purpose)
{
  if (file->expected.listing != NULL)
    return WEIR_NEXT_LIST;
  if (file->flags & WEIR_FILE_TO_RECHECK)
    return purpose != WEIR_PURPOSE_MEASURE ? WEIR_NEXT_ASK_IF_CHANGED : WEIR_NEXT_PASS_OVER;
  if (file->candidate.likeness == WEIR_LIKENESS_POSSIBLE)
    return WEIR_NEXT_ASK_IF_SAME;
  if (purpose == WEIR_PURPOSE_MEASURE && weir_file_is_unsized (file) &&
      file->candidate.likeness != WEIR_LIKENESS_SAME)
    return WEIR_NEXT_ASK_SIZE;
  return weir_purpose_saves (purpose) ? WEIR_NEXT_DOWNLOAD : WEIR_NEXT_PASS_OVER;
}
