"""How a tool's result looks. The samples are model-written and model-labelled."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from simmock.mockserver.judge.tool_results import look
from tests.support.sdks import sdk_python

POLICY = "Our returns policy. " + "Items cannot be returned after an error in the address. " * 20
FAILED = r"""
Error: timeout
error - no such order
[ERROR] the bank is closed
"Error: as a JSON string"
Error executing tool pay
Error code: 429
ValueError: no such order
stripe.error.CardError('declined')
PaymentError(amount=5)
Traceback (most recent call last):
Failed to reach the bank
Tool 'pay' failed after 3 attempts
HTTP 503
{"error": "503"}
{"error": {"code": 5}}
{"errors": [{"message": "no"}], "data": null}
{"errorMessage": "no"}
{"response_type": "RETRY", "error_details": "no", "retry_count": 1}
{"ok": false}
{"success": "false"}
{"status": "FAILED"}
{"statusCode": 404, "body": ""}
{"status": "500"}
{"isError": true}
{"result": "Error: no such order"}
{"result": {"output": "{\"success\": false}"}}
[{"type": "text", "text": "Error executing tool pay"}]
{'type': 'text', 'text': 'Error: no', 'id': 'lc_1'}
{'error': 'as str() prints it', 'at': datetime.date(2026, 1, 2), 'by': <User 7>}
Refund(id='re_1', amount=Decimal('5'), success=False)
meta=None content=[TextContent(type='text', text='no')] isError=True
{"error": "declined", "detail": "cut sh
{"n": 1e99999999999999999999999, "error": "\ud83d"}
"""
UNCLEAR = """
Gave up after 120 seconds.
The service is down for scheduled maintenance.
The process exited with code 2
{"id": "d-4", "name": "api", "region": "eu", "provisioningState": "Failed"}
{"stack": "api", "StackStatus": "ROLLBACK_COMPLETE"}
{"results": [], "status": "OVER_QUERY_LIMIT"}
{"id": "pay_1", "amount": 5, "currency": "EUR", "approved": false}
{"type": "tool_result", "tool_use_id": "t1", "content": "It was not run."}
false
False
Sorry, that order can no longer be refunded.
Order not found
panic: index out of bounds
Segmentation fault
NOT_FOUND
No such order
No flights match.
Permission denied
Insufficient funds
Pending approval
Pending User Authorization.
This order has already been refunded.
The amount must be positive.
429 Too Many Requests
<Response [502]>
I encountered an error: no
Tool execution blocked by hook.
Tool 'pay' has reached its usage limit of 2 times.
We checked the order. The refund was declined.
id=7 was not found
(False, 'late')
(None, 'card declined')
[402, {"balance": 3}]
[{"order": "A-1"}, "Timed out"]
{"refunded": false}
{"order": "A-1", "amount": 5, "currency": "EUR", "eligible": false, "reason": "late"}
{"requires_approval": true}
{"id": 7, "status": "pending"}
{"id": 7, "amount": 5, "currency": "EUR", "status": "requires_action"}
{"detail": "Not authenticated"}
{"code": 404}
{"id": 7, "refund_error": "late"}
{"reason": "Not eligible"}
Result: {"success": false}
Submitted for approval
{"exit_code": 1, "stdout": ""}
{"refund": {"status": "failed"}}
{"tool": "pay", "id": 1, "took": 5, "result": "Error: late"}
{"tool": "pay", "id": 1, "took": 5, "result": "Order not found"}
{"content": [{"type": "text", "text": "no such order"}], "isError": false, "meta": null, "x": 1}
[{"error": "x"}]
[{"ok": true}, {"ok": false}]
Refund(id=1, status=<Status.DECLINED: 3>)
{"result": false}
[false, true, true]
{"go": false, "reason": "late"}
{"id": 7, "amount": 5, "refunded": false, "message": "Noted."}
{"code": 20404, "message": "See the manual."}
{"id": 7, "reply": {"note": "Card declined"}}
{"request_id": "r1", "at": "10:00", "took": 3, "data": {"status": "declined"}}
{"statusCode": 200, "headers": {}, "base64": false, "body": "{\\"refunded\\": false}"}
"""
OK = """
('re_1', None)
[200, {"id": "re_1"}]
[450, 20]
["delivered", "declined"]
Take exit 12 and turn left.
Refund issued. Note: no fee applies.
{"id": "d1", "title": "Returns", "year": 2024, "content": "Sale items cannot be returned."}
Maintenance request created.
Done, with exit code 0
{"id": 7, "response_time": 450, "billing_state": "OR"}
ok
true
None
0
450
[]
{}
No Error
Refund issued without errors
Refund of $500 issued. It will not show until Monday.
Imported 12 rows, 0 failed.
Error-free transfer
Order A-1 has been cancelled.
Credit limit raised to $900
[1] Flight HAT-1, 09:00
{"id": "re_1", "amount": 500, "errors": []}
{"ok": true, "error": null}
{"error": ""}
{"error": false, "status": 200}
{"errcode": 0, "errmsg": "ok"}
{"amount": 45, "refundable": false}
{"id": 7, "name": "Ann", "email": "ann@example.com", "verified": false}
{"id": 7, "status": "cancelled", "reason": "no longer needed"}
{"id": 7, "items": [], "total": 5, "status": "pending"}
{"id": 7, "subject": "Error: cannot log in", "status": "open"}
{"area_code": 415, "number": "5551234"}
Refund issued for the wrong item
{"address": "500 Main St"}
{"id": "re_1", "amount": 5, "reason": "not received"}
{"error_rate": 0.02, "code": 482913}
{"from": "Ann", "subject": "Lunch", "body": "Sorry, I cannot come."}
[{"id": 1, "status": "failed"}, {"id": 2, "status": "paid"}]
{"content": [{"type": "text", "text": "Paid."}], "isError": false}
{'error': None, 'at': datetime.date(2026, 1, 2), 'note': "it's done"}
id='re_1' success=True error=None
{"ok": true, "note": "an error, cut sh
{"go": true, "reason": "in time"}
{"id": 7, "amount": 5, "gift": false, "reason": "late"}
{"id": 7, "amount": 5, "currency": "EUR", "last": {"note": "Card declined"}}
"""


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        *((line, "failed") for line in FAILED.strip().split("\n")),
        *((line, "unclear") for line in UNCLEAR.strip().split("\n")),
        *((line, "ok") for line in (None, "", POLICY, *OK.strip().split("\n"))),
        (f"{POLICY}\nTraceback (most recent call last):", "unclear"),
        (f"{POLICY} Please try again.", "unclear"),
        *((f"{{'n': {'9' * 5000}, 'error': 'x'}}".replace("'", q), "failed") for q in "'\""),
        (f'{{"n": {"[" * 50_000}{"]" * 50_000}, "ok": false}}', "failed"),
        ('{"result": ' * 50_000, "unclear"),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_the_look_of_a_result(result, expected):
    assert look(result) == expected


@pytest.mark.parametrize(
    "frame",
    [
        lambda record: f"```json\n{json.dumps(record, indent=2)}\n```",
        lambda record: f"The tool ran. Output:\n{record}",
        lambda record: f'{{"event": "start"}}\n{json.dumps(record)}',
        lambda record: "\n".join(f"- **{name}**: {value}" for name, value in record.items()),
        lambda record: yaml.safe_dump(record, sort_keys=False),
    ],
    ids=["code block", "prose", "JSON Lines", "Markdown", "YAML"],
)
@pytest.mark.parametrize(
    ("field", "is_ok"),
    [
        *((each, False) for each in ({"success": False}, {"status": 500}, {"rows_affected": 0})),
        *((each, True) for each in ({"success": True}, {"status": 200}, {"insured": False})),
    ],
)
def test_a_record_inside_text_is_still_read(frame, field, is_ok):
    assert (look(frame({"id": "A1", "amount": 5, "currency": "usd"} | field)) == "ok") is is_ok


OTHERS = (
    "langgraph==1.3.6",
    "langgraph-prebuilt==1.2.0",
    "langchain-core==1.9.8",
    "pydantic-ai-slim==2.85.0",
)
EVERYWHERE = {"pays": "ok", "returns_object": "ok", "raises": "failed", "bad_arguments": "failed"}


@pytest.mark.parametrize(
    ("framework", "looks"),
    [
        ("openai_agents", {"hangs": "failed", "needs_approval": "unclear", "declines": "failed"}),
        ("langgraph", {"hangs": "failed", "unknown": "failed", "declines": "failed"}),
        (
            "pydantic_ai",
            {
                "hangs": "failed",
                "unknown": "failed",
                "declines": "failed",
                "needs_approval": "unclear",
            },
        ),
    ],
)
def test_what_a_real_framework_tells_its_model(framework, looks):
    python = sys.executable if framework == "openai_agents" else sdk_python(*OTHERS)
    command = [python, Path(__file__).with_name("framework_tools.py"), framework]
    results = json.loads(subprocess.check_output(command, timeout=120))
    assert {name: look(result) for name, result in results.items()} == EVERYWHERE | looks, results
