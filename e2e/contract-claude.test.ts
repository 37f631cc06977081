import { driver } from './engines/claude.ts'
import { engineContract } from './harness/contract.ts'

engineContract(driver)
