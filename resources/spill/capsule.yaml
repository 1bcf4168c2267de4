# The ledgers only grow. To withdraw an item, list it under TOMBSTONES with its id, a reason and a pointer.
STATE_VERSION: '1'
profile:
  project_name: {name}
  stage_plan: ['0', '1', '1.5', '2', '2.5', '3']
  current_stage: '0'
  last_updated: '{today}'
  scope_lock:
    research_question_1liner: null
    hypotheses: []
environment_inventory:
  gpus_available: []
  # Every version must be set before the first experiment. Remove those that do not apply.
  toolchain_to_freeze:
    cuda_version: null
    driver_version: null
    ncu_version: null
    triton_version: null
    python_version: null
    tileir_stack_version: null
GOLDEN_SOURCES: []
ARTIFACT_INDEX: {{}}
VERDICT_LEDGER:
  items: []
GAP_LEDGER:
  items: []
CLAIM_LEDGER:
  items: []
EVIDENCE_LEDGER:
  items: []
EXPERIMENT_LEDGER:
  items: []
EVAL_PLAN:
  metrics: []
OPEN_QUESTIONS:
  active: []
  closed: []
DELTA_LOG: []
CAPSULE_HEALTH:
  counts:
    verdict_ledger: 0
    claim_ledger: 0
    evidence_ledger: 0
    experiment_ledger: 0
    open_questions_active: 0
    open_questions_closed: 0
