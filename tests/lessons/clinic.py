from support.lesson_cases import Claim

PREDICTIONS = {}

CLAIMS = [
    Claim("the code waits for a diagnosis", "repair", "stays hidden"),
    Claim("nothing is checked without a patient", "check", "Not attempted"),
    Claim("the trim starter is not graded", "check-trim", "Not attempted"),
    Claim("nor is the other one", "check-close", "Not attempted"),
    Claim(
        "a transcript comes from running the patient",
        "investigate",
        r"Reply 5 ✗ 400.*unexpected `tool_use_id`",
        moves={"Patient": "13. Long chats fail"},
    ),
    Claim("the doctor finds a fault and a harm", "doctor", r"(?=.*ids were found without)(?=.*is_error)"),
]
