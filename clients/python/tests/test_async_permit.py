import asyncio
import unittest

from world import PATIENCE, WorldTest

from permit_rpc import Answer, BinaryError, Prompt


class AsyncPermitTest(WorldTest, unittest.IsolatedAsyncioTestCase):
    async def test_cancelling_the_task_withdraws_its_prompt(self) -> None:
        shown, withdrawn = asyncio.Event(), asyncio.Event()

        async def on_prompt(prompt: Prompt) -> Answer:
            shown.set()
            try:
                return await asyncio.Future[Answer]()
            finally:
                withdrawn.set()

        async with self.async_permit(on_prompt=on_prompt) as permit:
            waiting = asyncio.create_task(permit.check("bash", "npm install"))
            await asyncio.wait_for(shown.wait(), PATIENCE)
            self.assertTrue(await permit.check("bash", "ls"))
            waiting.cancel()
            await asyncio.wait_for(withdrawn.wait(), PATIENCE)
            self.assertTrue(waiting.cancelled())

    async def test_tasks_take_effect_in_order(self) -> None:
        async with self.async_permit() as permit:
            before, _, after = await asyncio.gather(
                permit.check("bash", "npm test"),
                permit.add_grant("bash", "npm test", "session"),
                permit.check("bash", "npm test"),
            )
        self.assertEqual((before.by, after.by), ("no-ui", "grant"))

    async def test_a_guarded_coroutine_runs_only_when_allowed(self) -> None:
        events = []
        async with self.async_permit(on_decision=lambda entry: events.append(entry.decision)) as permit:

            @permit.guard("bash")
            async def bash(command: str) -> None:
                events.append(command)

            self.assertTrue(await bash("ls"))
            self.assertFalse(await bash("npm install"))
        self.assertEqual(events, ["allow", "ls", "deny"])

    async def test_a_missing_binary_is_an_error(self) -> None:
        with self.assertRaises(BinaryError):
            await self.async_permit(binary=self.base / "absent").check("bash", "ls")
