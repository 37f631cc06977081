import { driver } from './engines/codex.ts'
import { engineContract } from './harness/contract.ts'

engineContract(driver)
